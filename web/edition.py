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

from . import ROOT, WEB, downloads, front
from .languages import KNOWN, Language, languages
from .lessons import LessonPage
from .runtime import LICENCES
from .sentences import sentences

LINK = re.compile(r"\[([^][]*)\]\((?!\w+:)([^)#\s]+)(#[^)]*)?\)")


class Edition:
    def __init__(self, language: Language, scratch: Path, site: Path, runtime: str) -> None:
        self.language, self.runtime = language, runtime
        self.wheel, self.zip = downloads.address(site, "whl"), downloads.address(site, "zip")
        self.source, self.extra = scratch / "source", scratch / "extra"
        self.pages, self.words = language.pages(), sentences(language.code)
        self.homes = {  # of each file: the page that it becomes, and in which language
            path: (name, other)
            for other in [*languages(), language]
            for name, path in other.pages().items()
        }

    def stage(self) -> None:
        for name, path in self.pages.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.extra / name).parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".md":
                self._stage_text(name, path)
            else:
                self._stage_notebook(name, path)
        self._stage_front_page()
        self._stage_install_page()
        if (catalogue := WEB / f"locale/{self.language.code}.po").exists():
            for_sphinx = self.source / "locales" / self.language.locale / "LC_MESSAGES"
            for_sphinx.mkdir(parents=True)
            shutil.copy(catalogue, for_sphinx / "sphinx.po")

    def _stage_text(self, name: str, path: Path) -> None:
        text = self._relinked(path.read_text("utf-8"), path, name)
        if name == "README":  # it is written for someone who has the project's folder
            note = self.words["this_folder"].format(source=self._from(name, to=self.zip))
            text = text.replace("\n", f"\n\n```{{container}} about-page\n{note}\n```\n", 1)
        (self.source / f"{name}.md").write_text(text, "utf-8")

    def _stage_notebook(self, name: str, path: Path) -> None:
        download = self.extra / f"{name}.ipynb"
        alone = downloads.standing_alone(path, self.wheel, self.language, self.words)
        nbformat.write(alone, download)
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self._relinked(cell.source, path, name)
        page = LessonPage(notebook, download, self.words)
        page.convert(self.language.code, self._from(name, to=self.runtime))
        page.add_banner(_way(name, to="install.md"), self._from(name, to=self.wheel))
        nbformat.write(notebook, self.source / f"{name}.ipynb")

    def _stage_front_page(self) -> None:
        first = self.pages[front.FIRST_LESSON]
        course_map = self._relinked(front.course_map(first), first, "index")
        notebook = front.notebook(self.words, course_map, self._contents())
        page = LessonPage(notebook, self.extra / "index.ipynb", self.words)
        page.convert(self.language.code, self._from("index", to=self.runtime))
        notebook.cells[1].metadata.tags = ["remove-input"]
        nbformat.write(notebook, self.source / "index.ipynb")

    def _stage_install_page(self) -> None:
        translated = WEB / f"install.{self.language.code}.md"
        path = translated if translated.exists() else WEB / "install.md"
        text = self._relinked(path.read_text("utf-8"), path, "install").format(
            wheel=self._from("install", to=self.wheel),
            wheel_name=Path(self.wheel).name,
            source=self._from("install", to=self.zip),
        )
        script = self._from("install", to=f"{self.runtime}/install.js")
        text += f'\n<script defer src="{script}"></script>\n'
        (self.source / "install.md").write_text(text, "utf-8")

    def _from(self, page: str, to: str) -> str:
        """The way from one of this edition's pages to a file that all the editions share."""
        return _way(self.language.folder, page, to=to)

    def _relinked(self, text: str, file: Path, page: str) -> str:
        """The links in `file` lead to files of the repository. Make each lead to its page."""

        def relink(link: re.Match[str]) -> str:
            label, target, anchor = link.groups("")
            path = (file.parent / target).resolve()
            if path in self.homes:
                name, language = self.homes[path]
                if name == page and language != self.language:  # a link to its own translation
                    way = self._from(page, to=language.address(name))
                    return f'<a href="{escape(way + anchor)}">{label}</a>'
                return f"[{label}]({_way(page, to=name + path.suffix)}{anchor})"
            if path.is_dir():
                return f"[{label}]({_way(page, to='index.ipynb')})"
            if path.is_file():
                copy = self.source / path.relative_to(ROOT)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
                return f"[{label}]({_way(page, to=path.relative_to(ROOT).as_posix())})"
            return link[0]  # Sphinx will report it, unless it is code that only looks like a link

        return LINK.sub(relink, text)

    def _contents(self) -> str:
        """For the sidebar."""

        def inside(folder: str) -> list[str]:
            return [name for name in self.pages if name.rpartition("/")[0] == folder]

        words = self.words
        manual = ["install", f"{words['about']} <README>", *inside("docs")]
        parts = {
            words["lessons"]: inside("notebooks"),
            words["answers"]: inside("notebooks/answers"),
            words["manual"]: manual,
        }
        blocks = []
        for caption, names in parts.items():
            options = ["```{toctree}", ":hidden:", f":caption: {caption}"]
            blocks.append("\n".join([*options, "", *names, "```"]))
        licences = self._from("index", to=LICENCES)
        return "\n\n".join([*blocks, f'<a href="{licences}">{words["licences"]}</a>\n'])


def _way(*page: str, to: str) -> str:
    """A relative address, since the site may be served from any sub-path."""
    return Path(os.path.relpath(to, Path(*page).parent)).as_posix()


def main(code: str, site: str, runtime: str) -> int:
    language = KNOWN[code]
    with tempfile.TemporaryDirectory() as scratch:
        edition = Edition(language, Path(scratch), Path(site), runtime)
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
