"""What the words on the command line mean."""

import argparse
import importlib.metadata
import os
import re
import sys
from pathlib import Path

from jupyterlab.labapp import LabApp

from .. import locale
from ..locale import _
from .copies import EDITIONS, copy_lessons, lessons, originals, subfolder
from .server import serve

DEFAULT_FOLDER = "my-lessons"
LESSON = re.compile(r"\d\d?[a-z]?(_\w*)?|.*\.ipynb")  # any other word names a folder
ANSWERED_WITHOUT_A_SERVER = {"--generate-config", "--show-config", "--show-config-json"}


def usage() -> str:
    return _("""gradient-course [FOLDER] [LESSON] [--lang zh] [--copy-only] [JupyterLab's options]

Put the lessons in FOLDER, and open LESSON in JupyterLab. A lesson that you have edited is never
changed. One that you have not is renewed after an upgrade, and the old file moves to earlier/.

  FOLDER       by default my-lessons, or the folder of lessons that you are in
  LESSON       a number such as 3 or 4a, or a notebook's name; by default the first lesson
  --lang zh    the Chinese edition, in FOLDER/zh
  --copy-only  stop before JupyterLab starts
  --version    print the course's version
  --help-all   list JupyterLab's options""")


class Arguments(LabApp):
    """JupyterLab's own parser, which knows that in `--port 9000`, 9000 is not the folder."""

    subcommands: dict[str, object] = {}  # so that a folder may be called "build" or "workspace"

    def print_help(self, classes: bool = False) -> None:
        if classes:
            LabApp().print_help(classes)
        else:
            print(usage())

    def print_version(self) -> None:
        print(importlib.metadata.version("gradient-course"))


def lessons_around(place: Path) -> Path | None:
    """The folder of lessons that `place` is, or is inside."""
    for folder in [place, *place.parents]:
        if os.path.exists(folder / EDITIONS) or (folder.name == DEFAULT_FOLDER and folder.is_dir()):
            return folder
    return None


def choose_folder(named: str, notebook: Path) -> Path:
    """The folder that was named. Or else the lessons round `notebook`, or round the learner."""
    folder = Path(named or DEFAULT_FOLDER).expanduser().resolve()
    if not named:
        return lessons_around(notebook if notebook.is_file() else folder) or folder
    around = lessons_around(folder)
    if around and folder.name in [around.name, *locale.LANGUAGES]:  # no course/course or zh/zh
        return around
    return folder


def find_notebook(word: str, path: Path, folder: Path, language: str) -> Path:
    """Where in `folder` the notebook is that has this number, name or path."""
    for lesson in lessons(language):
        number = lesson.name.partition("_")[0]
        if word in (number, number.removeprefix("0"), lesson.stem, lesson.name):
            return lesson.relative_to(originals())
    for candidate in [path, (folder / word).resolve()]:
        if candidate.is_file() and candidate.is_relative_to(folder):
            return candidate.relative_to(folder)
    sys.exit(
        _(
            "{word} is not a lesson, or a notebook in {folder}. Name a lesson by its number, such "
            "as 03, or a new folder by a path, such as ./spring.",
            word=word,
            folder=folder,
        )
    )


def our_options() -> tuple[argparse.Namespace, list[str]]:
    """The options that JupyterLab does not know, and all the other words."""
    parser = argparse.ArgumentParser("gradient-course", add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", choices=locale.LANGUAGES, default=locale.chosen_language())
    parser.add_argument("--copy-only", action="store_true")
    return parser.parse_known_args()


def main() -> None:
    ours, options = our_options()
    locale.speak(ours.lang)
    # A console may lack some of the letters.
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    arguments = Arguments()
    arguments.parse_command_line(options)  # this answers --help and --version, and exits
    for word in arguments.extra_args:
        options.remove(word)
    if ANSWERED_WITHOUT_A_SERVER.intersection(options):
        return LabApp.launch_instance(options)

    notebooks = [word for word in arguments.extra_args if LESSON.fullmatch(word)]
    folders = [word for word in arguments.extra_args if word not in notebooks]
    for name, value in arguments.config.ServerApp.items():
        if name in ["root_dir", "notebook_dir"]:  # --notebook-dir, in its long forms
            folders.append(str(value))
    try:
        (named,) = folders or [""]
        (word,) = notebooks or ["00"]
    except ValueError:
        sys.exit(
            _(
                "Name one folder and one lesson at most, not {words}. If a name has a space, put "
                "it in quotes.",
                words=folders + notebooks,
            )
        )
    path = Path(word).expanduser().resolve()
    folder = choose_folder(named, path)
    notebook = find_notebook(word, path, folder, ours.lang)

    try:
        copy_lessons(folder, ours.lang)
    except OSError as error:
        sys.exit(
            _(
                "Cannot put the lessons in {folder}: {error}. Name another folder.",
                folder=folder,
                error=error,
            )
        )
    print(_("Your lessons are in {folder}", folder=folder / subfolder(ours.lang)))
    if ours.lang == "zh":
        from ..locale import fonts  # only here, since matplotlib is slow to import

        if fonts.chinese_font() is None:
            fonts.say_what_to_install()
    if not ours.copy_only:
        serve(folder, notebook, options, arguments.config, ours.lang)
