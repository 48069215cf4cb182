"""What the words on the command line mean."""

import importlib.metadata
import io
import re
import sys
from pathlib import Path

from jupyterlab.labapp import LabApp

from .copies import copy_lessons, folder_round, lessons, usual_folder
from .server import serve

USAGE = """gradient-course [FOLDER] [LESSON] [--copy-only] [JupyterLab's options]

Put the lessons in FOLDER, and open LESSON in JupyterLab. A lesson that is already there is never
changed.

  FOLDER       by default my-lessons, or the folder of lessons that you are in
  LESSON       a number such as 03, or a notebook's name; by default the first lesson
  --copy-only  stop before JupyterLab starts
  --version    print the course's version
  --help-all   list JupyterLab's options"""

ANSWERED_WITHOUT_A_SERVER = {"--generate-config", "--show-config", "--show-config-json"}


class Arguments(LabApp):
    """JupyterLab's own parser, which knows that in `--port 9000`, 9000 is not the folder."""

    subcommands: dict[str, object] = {}  # so that a folder may be called "build" or "workspace"

    def print_help(self, classes: bool = False) -> None:
        if classes:
            LabApp().print_help(classes)
        else:
            print(USAGE)

    def print_version(self) -> None:
        print(importlib.metadata.version("gradient-course"))


def lesson_called(word: str) -> str | None:
    """The file name of the lesson that has this number or name."""
    for lesson in lessons():
        number = lesson.name.partition("_")[0]
        if word in (number, lesson.stem, lesson.name):
            return lesson.name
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
        sys.exit(f"Name one folder, not {words}. If its name has a space, put it in quotes.")
    if not folders:
        return usual_folder()
    folder, around = folders.pop(), folder_round(Path.cwd())
    # The command that made a folder, repeated from inside it, means that same folder.
    if around is not None and Path(words[0]) == Path(around.name) and not folder.exists():
        return around
    return folder


def find_notebook(word: str, folder_words: list[str]) -> tuple[Path, str]:
    """The folder to serve, and the path within it of the notebook that `word` names."""
    path = Path(word).expanduser().resolve()
    its_folder = folder_round(path.parent)
    if path.is_file() and its_folder is not None and not folder_words:
        return its_folder, path.relative_to(its_folder).as_posix()

    folder = choose_folder(folder_words)
    if name := lesson_called(word):
        return folder, name
    for candidate in [path, (folder / word).resolve()]:
        if candidate.is_file() and candidate.is_relative_to(folder):
            return folder, candidate.relative_to(folder).as_posix()
    sys.exit(
        f"{word} is not a lesson, or a notebook in {folder}. Name a lesson by its number, such as "
        "03, or a new folder by a path, such as ./spring."
    )


def main() -> None:
    options = [word for word in sys.argv[1:] if word != "--copy-only"]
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
        sys.exit(f"Name one lesson, not {notebooks}.")
    if notebooks:
        folder, notebook = find_notebook(notebooks[0], folder_words)
    else:
        folder, notebook = choose_folder(folder_words), lessons()[0].name

    try:
        report = copy_lessons(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error}. Name another folder.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the folder name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    print(report, flush=True)
    if "--copy-only" not in sys.argv:
        serve(folder, notebook, options, arguments.config)
