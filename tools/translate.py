"""Bring the catalogues up to date with the English, and list what is left to translate.

python tools/translate.py

refresh_notebooks.py does this too, and then builds and runs each language's notebooks.
"""

import io
from pathlib import Path

import nbformat
from babel.messages import Catalog, extract, mofile, pofile
from lesson_text import translate_notebook

from course_utils import locale
from course_utils.exercises import listing

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
TRANSLATED = [language for language in locale.LANGUAGES if language != locale.ENGLISH]
DOMAINS = ["helper", "lessons"]
SOLUTIONS = ROOT / "course_utils/exercises/solutions.py"  # learners read its comments
NO_SLIDERS = "Run this cell to get its sliders."  # refresh_notebooks.py adds it to outputs


def english_notebooks() -> list[Path]:
    return sorted([*NOTEBOOKS.glob("[0-9]*.ipynb"), *NOTEBOOKS.glob("answers/[0-9]*.ipynb")])


def counterpart(english: Path, language: str) -> Path:
    return NOTEBOOKS / language / english.relative_to(NOTEBOOKS)


def messages(domain: str) -> list[tuple[str, Path]]:
    """Each English message, with the file that it is in."""
    found = []
    if domain == "helper":
        for path in sorted((ROOT / "course_utils").rglob("*.py"), key=Path.as_posix):
            marked = extract.extract_from_file("python", path, keywords={"_": None})
            found += [(text, path) for _, text, *_ in marked]
        comments = listing.COMMENT.findall(SOLUTIONS.read_text(encoding="utf-8"))
        return found + [(text, SOLUTIONS) for text in comments]

    def note(text: str) -> str:
        found.append((text, path))
        return text

    for path in english_notebooks():
        translate_notebook(nbformat.read(path, as_version=4), note)
    return [*found, (NO_SLIDERS, ROOT / "tools/translate.py")]


def po_file(language: str, domain: str) -> Path:
    return locale.HERE / language / "LC_MESSAGES" / f"{domain}.po"


def read_catalogue(language: str, domain: str) -> Catalog:
    with po_file(language, domain).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def unfinished(catalogue: Catalog) -> list[str]:
    return [entry.id for entry in catalogue if entry.id and (entry.fuzzy or not entry.string)]


def update(language: str, domain: str) -> Catalog:
    """Until all is translated, what the English no longer says stays at the end, to copy from."""
    template = Catalog()
    for text, path in messages(domain):
        template.add(text, locations=[(path.relative_to(ROOT).as_posix(), None)])
    catalogue = read_catalogue(language, domain)
    for entry in catalogue.obsolete.values():
        if entry.id not in catalogue:  # the English may say it again
            catalogue[entry.id] = entry
    catalogue.obsolete.clear()
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes "80% of" for a format
    with po_file(language, domain).open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=not unfinished(catalogue))
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    mofile.write_mo(file := io.BytesIO(), catalogue, use_fuzzy=False)
    return file.getvalue()


def update_catalogues() -> list[str]:
    """Returns a line for each message that has no translation."""
    to_do = []
    for language in TRANSLATED:
        for domain in DOMAINS:
            path = po_file(language, domain).relative_to(ROOT)
            for text in unfinished(update(language, domain)):
                to_do.append(f"Left in English, for {path}: {text[:70]!r}")
        helper = compiled(read_catalogue(language, "helper"))
        po_file(language, "helper").with_suffix(".mo").write_bytes(helper)
    return to_do


def looked_up(text: str, catalogue: Catalog) -> str:
    """Its translation, or else the English."""
    entry = catalogue.get(text)
    return entry.string if entry and entry.string and not entry.fuzzy else text


def translated(english: Path, catalogue: Catalog) -> nbformat.NotebookNode:
    notebook = nbformat.read(english, as_version=4)
    return translate_notebook(notebook, lambda text: looked_up(text, catalogue))


def is_stale(english: Path, language: str, catalogue: Catalog) -> bool:
    """Whether the stored translation is missing, or says anything but what a fresh one would."""
    if not (path := counterpart(english, language)).exists():
        return True
    stored, fresh = (
        [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]
        for notebook in (nbformat.read(path, as_version=4), translated(english, catalogue))
    )
    return stored != fresh


def build(language: str, originals: list[Path]) -> list[Path]:
    """Write these notebooks in `language`, ready to be run."""
    edition, catalogue = NOTEBOOKS / language, read_catalogue(language, "lessons")
    fonts = (locale.HERE / "matplotlibrc").read_bytes()
    for folder in [edition, edition / "answers"]:
        folder.mkdir(exist_ok=True)
        (folder / "matplotlibrc").write_bytes(fonts)
        for notebook in folder.glob("[0-9]*.ipynb"):
            if not (NOTEBOOKS / notebook.relative_to(edition)).exists():
                notebook.unlink()
    (edition / locale.MARKER).write_text(f"{language}\n", encoding="utf-8", newline="\n")
    for english in originals:
        nbformat.write(translated(english, catalogue), counterpart(english, language))
    return [counterpart(english, language) for english in originals]


if __name__ == "__main__":
    print(*update_catalogues(), sep="\n")
