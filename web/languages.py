"""The site's languages, and where each one's pages come from."""

from dataclasses import dataclass
from pathlib import Path

from . import ROOT


@dataclass(frozen=True)
class Language:
    code: str
    name: str  # in that language
    locale: str  # as Sphinx knows it

    @property
    def folder(self) -> str:
        """Within both notebooks/ and the site. English stands at the top."""
        return "" if self.code == "en" else self.code

    def address(self, page: str) -> str:
        """From the top of the site."""
        return Path(self.folder, f"{page}.html").as_posix()

    def pages(self) -> dict[str, Path]:
        """Each page's name and file. A page that has no translation is given in English."""
        notebooks = ROOT / "notebooks"
        english = [*notebooks.glob("*.ipynb"), *notebooks.glob("answers/*.ipynb")]
        english += [notebooks / "notation.md", ROOT / "README.md", *ROOT.glob("docs/*.md")]
        pages = {}
        for path in sorted(english):
            if path.suffix == ".ipynb":
                translated = notebooks / self.folder / path.relative_to(notebooks)
            else:
                translated = path.with_suffix(f".{self.code}.md")
            pages[path.relative_to(ROOT).with_suffix("").as_posix()] = (
                translated if translated.exists() else path
            )
        return {name: path for name, path in pages.items() if "." not in name}


KNOWN = {
    "en": Language("en", "English", "en"),
    "zh": Language("zh", "中文", "zh_CN"),
}


def languages() -> list[Language]:
    """Those that have lessons."""
    return [it for it in KNOWN.values() if (ROOT / "notebooks" / it.folder).is_dir()]
