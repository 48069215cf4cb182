"""What the words on the command line mean."""

import argparse
import importlib.metadata
import io
import os
import re
import sys
from pathlib import Path

from jupyterlab.labapp import LabApp

from .. import locale
from ..locale import _
from .copies import copy_lessons, lessons, lessons_around, subfolder, usual_folder
from .server import serve

ANSWERED_WITHOUT_A_SERVER = {"--generate-config", "--show-config", "--show-config-json"}


def usage() -> str:
    return _("""gradient-course [FOLDER] [LESSON] [--lang zh] [--copy-only] [JupyterLab's options]

Put the lessons in FOLDER, and open LESSON in JupyterLab. A lesson that is already there is never
changed.

  FOLDER       by default my-lessons, or the folder of lessons that you are in
  LESSON       a number such as 03, or a notebook's name; by default the first lesson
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


def lesson_called(word: str, language: str) -> str | None:
    """The path, within the learner's folder, of the lesson that has this number or name."""
    for lesson in lessons():
        number = lesson.name.partition("_")[0]
        if word in (number, lesson.stem, lesson.name):
            return (subfolder(language) / lesson.name).as_posix()
    return None


def names_a_notebook(word: str) -> bool:
    if Path(word).is_dir():
        return False
    numbered = re.fullmatch(r"\d\d[a-z]?(_\w*)?", word)
    return numbered is not None or word.endswith(".ipynb")


def choose_folder(words: list[str]) -> Path:
    """The one folder that these words name, or the usual one if there are none."""
    folders = {Path(word).expanduser().resolve() for word in words}
    if len(folders) > 1:
        sys.exit(
            _(
                "Name one folder, not {words}. If its name has a space, put it in quotes.",
                words=words,
            )
        )
    if not folders:
        return usual_folder()
    folder, around = folders.pop(), lessons_around(Path.cwd())
    # The command that made a folder, repeated from inside it, means that same folder.
    if around is not None and Path(words[0]) == Path(around.name) and not folder.exists():
        return around
    if os.path.exists(folder / locale.MARKER):  # my-lessons/zh is a part of my-lessons
        return folder.parent
    return folder


def find_notebook(word: str, folder_words: list[str], language: str) -> tuple[Path, str]:
    """The folder to serve, and the path within it of the notebook that `word` names."""
    path = Path(word).expanduser().resolve()
    its_folder = lessons_around(path.parent)
    if path.is_file() and its_folder is not None and not folder_words:
        return its_folder, path.relative_to(its_folder).as_posix()

    folder = choose_folder(folder_words)
    if name := lesson_called(word, language):
        return folder, name
    for candidate in [path, (folder / word).resolve()]:
        if candidate.is_file() and candidate.is_relative_to(folder):
            return folder, candidate.relative_to(folder).as_posix()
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
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack some of the letters
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = Arguments()
    arguments.parse_command_line(options)  # this answers --help and --version, and exits
    for word in arguments.extra_args:
        options.remove(word)
    if ANSWERED_WITHOUT_A_SERVER.intersection(options):
        LabApp.launch_instance(options)
        return

    notebooks = [word for word in arguments.extra_args if names_a_notebook(word)]
    folder_words = [word for word in arguments.extra_args if word not in notebooks]
    for name in ["root_dir", "notebook_dir"]:  # --notebook-dir, in its long forms
        if name in arguments.config.ServerApp:
            folder_words.append(str(arguments.config.ServerApp[name]))
    if len(notebooks) > 1:
        sys.exit(_("Name one lesson, not {notebooks}.", notebooks=notebooks))
    if notebooks:
        folder, notebook = find_notebook(notebooks[0], folder_words, ours.lang)
    else:
        folder = choose_folder(folder_words)
        notebook = (subfolder(ours.lang) / lessons()[0].name).as_posix()

    try:
        report = copy_lessons(folder, ours.lang)
    except OSError as error:
        sys.exit(
            _(
                "Cannot put the lessons in {folder}: {error}. Name another folder.",
                folder=folder,
                error=error,
            )
        )
    print(report, flush=True)
    if ours.lang == "zh":
        from ..locale import fonts  # only here, since matplotlib is slow to import

        if fonts.chinese_font() is None:
            fonts.say_what_to_install()
    if not ours.copy_only:
        serve(folder, notebook, options, arguments.config, ours.lang)
