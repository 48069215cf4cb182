"""One language's pages, staged in a folder as they stand in the repository, and given to Sphinx."""

import contextlib
import os
import re
import shutil
import sys
import tempfile
from html import escape
from pathlib import Path

import nbformat
from ipywidgets import Widget
from sphinx.cmd.build import build_main

from . import ROOT, WEB
from .languages import KNOWN, Language, languages
from .lessons import LessonPage
from .runtime import LICENCES
from .sentences import sentences

LINK = re.compile(r"\[([^][]*)\]\((?!\w+:)([^)#\s]+)(#[^)]*)?\)")


class Edition:
    def __init__(self, language: Language, scratch: Path, runtime: str) -> None:
        self.language, self.runtime = language, runtime
        self.source, self.extra = scratch / "source", scratch / "extra"
        self.pages, self.words = language.pages(), sentences(language.code)
        self.homes = {  # of each file: the page that it becomes, and in which language
            path: (name, other)
            for other in [*languages(), language]
            for name, path in other.pages().items()
        }

    def stage(self) -> None:
        self.extra.mkdir()
        for name, path in self.pages.items():
            staged = self.source / f"{name}{path.suffix}"
            staged.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".md":
                staged.write_text(self._relinked(path.read_text("utf-8"), name), "utf-8")
                continue
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = self._relinked(cell.source, name)
            beside = (self.extra / name).parent
            beside.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, beside)
            page = LessonPage(notebook, beside / path.name, self.words)
            runtime = _way(self.language.folder, name, to=self.runtime)
            page.convert(self.language.code, runtime, installing=_way(name, to="README.md"))
            nbformat.write(notebook, staged)
        if (catalogue := WEB / f"locale/{self.language.code}.po").exists():
            for_sphinx = self.source / "locales" / self.language.locale / "LC_MESSAGES"
            for_sphinx.mkdir(parents=True)
            shutil.copy(catalogue, for_sphinx / "sphinx.po")
        (self.source / "index.md").write_text(self._contents(), "utf-8")

    def _relinked(self, text: str, page: str) -> str:
        """Links lead to files of the repository. Make each lead to that file's page."""

        def relink(link: re.Match[str]) -> str:
            label, target, anchor = link.groups("")
            path = (self.pages[page].parent / target).resolve()
            if path in self.homes:
                name, language = self.homes[path]
                if name == page and language != self.language:  # a link to its own translation
                    way = _way(self.language.folder, page, to=language.address(name))
                    return f'<a href="{escape(way + anchor)}">{label}</a>'
                return f"[{label}]({_way(page, to=name + path.suffix)}{anchor})"
            if path.is_dir():
                return f"[{label}]({_way(page, to='index.md')})"
            if path.is_file():
                copy = self.source / path.relative_to(ROOT)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
                return f"[{label}]({_way(page, to=path.relative_to(ROOT).as_posix())})"
            return link[0]  # Sphinx will report it, unless it is code that only looks like a link

        return LINK.sub(relink, text)

    def _contents(self) -> str:
        def inside(folder: str) -> list[str]:
            return [name for name in self.pages if name.rpartition("/")[0] == folder]

        words = self.words
        parts = {
            words["lessons"]: inside("notebooks"),
            words["answers"]: inside("notebooks/answers"),
            words["manual"]: [f"{words['installing']} <README>", *inside("docs")],
        }
        blocks = [
            f"# {words['title']}",
            words["welcome"],
            words["nothing_to_install"].format(link="README.md"),
        ]
        for caption, names in parts.items():
            options = ["```{toctree}", ":maxdepth: 1", f":caption: {caption}"]
            blocks.append("\n".join([*options, "", *names, "```"]))
        licences = _way(self.language.folder, "index", to=LICENCES)
        return "\n\n".join([*blocks, f'<a href="{licences}">{words["licences"]}</a>\n'])


def _way(*page: str, to: str) -> str:
    """A relative address, since the site may be served from any sub-path."""
    return Path(os.path.relpath(to, Path(*page).parent)).as_posix()


def main(code: str, site: str, runtime: str) -> int:
    language = KNOWN[code]
    with tempfile.TemporaryDirectory() as scratch:
        edition = Edition(language, Path(scratch), runtime)
        with contextlib.chdir(scratch):  # the explorer must find nobody's files
            edition.stage()
        Widget.close_all()
        settings = {"html_extra_path": edition.extra, "runtime": runtime}
        options = ["--quiet", "--fail-on-warning", f"--conf-dir={WEB}"]
        options += [f"--define={name}={value}" for name, value in settings.items()]
        built = Path(scratch, "build/html")  # MyST-NB writes to the folder above it too
        folders = [f"--doctree-dir={built.parent / 'trees'}", str(edition.source), str(built)]
        if failed := build_main([*options, *folders]):
            return failed
        shutil.copytree(built, Path(site, language.folder), dirs_exist_ok=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
