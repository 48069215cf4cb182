"""gradient-course [FOLDER] [--copy-only] [JupyterLab's options]

Put the lessons in FOLDER (by default my-lessons) and open the first in JupyterLab.
A lesson that is already there is never changed. --copy-only stops before JupyterLab starts.
"""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

EDITIONS = ".gradient-course.json"  # which edition each copy was made from


class WidgetConnection(ZMQChannelsWebsocketConnection):
    """The link between page and kernel, tuned for sliders and uploads."""

    async def prepare(self) -> None:
        # An upload is one message, and one over the usual 10 MB would vanish without a word.
        self.websocket_handler.settings.setdefault("websocket_max_message_size", 2**29)
        await super().prepare()

    def connect(self) -> Any:
        # Nagle's algorithm would hold every widget to 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return super().connect()


SERVER_OPTIONS = [
    f"--ServerApp.kernel_websocket_connection_class={__name__}.WidgetConnection",
    "--FileContentsManager.pre_save_hook=course_utils.saving.before_save",
]


def lessons() -> list[Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    home = package if (package / "notebooks").is_dir() else package.parent
    return sorted((home / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def edition(lesson: Path) -> str:
    """A fingerprint of a lesson's text and code, but not of its outputs."""
    cells = json.loads(lesson.read_text(encoding="utf-8"))["cells"]
    return hashlib.sha256(json.dumps(["".join(c["source"]) for c in cells]).encode()).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """The file appears complete or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def copy_lessons(folder: Path) -> str:
    """Add the lessons that `folder` lacks, and report on them all."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        editions = dict(json.loads((folder / EDITIONS).read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        editions = {}
    report, outdated = [f"Your lessons are in {folder}"], False
    for lesson in lessons():
        name, newest = lesson.name, edition(lesson)
        if not os.path.lexists(folder / name):
            editions[name] = newest
            write_whole(folder / EDITIONS, json.dumps(editions, indent=1).encode())
            write_whole(folder / name, lesson.read_bytes())
            report.append(f"  added {name}")
        elif editions.get(name, newest) == newest:
            report.append(f"  kept  {name}")
        else:
            report.append(f"  kept  {name} (there is a newer version)")
            outdated = True
    if outdated:
        report.append("To get a newer version, rename your copy and run this command again.")
    return "\n".join(report)


def split_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """FOLDER, and the options for JupyterLab. In `--port 9000`, 9000 is not the folder."""
    flags = {f"--{flag}" for flag in LabApp.flags} | {"--allow-root", "-y"}
    for i, word in enumerate(arguments):
        before = arguments[i - 1] if i else ""
        is_value = before.startswith("-") and "=" not in before and before not in flags
        if not word.startswith("-") and not is_value:
            return Path(word), arguments[:i] + arguments[i + 1 :]
    return Path("my-lessons"), arguments


def main() -> None:
    arguments = sys.argv[1:]
    if {"-h", "--help"} & set(arguments):
        print(__doc__)
        return
    folder, options = split_arguments([word for word in arguments if word != "--copy-only"])
    folder = folder.expanduser().resolve()
    try:
        report = copy_lessons(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error.strerror}. Name another folder.")
    stdout: Any = sys.stdout
    stdout.reconfigure(errors="backslashreplace")  # a console may lack the folder name's letters
    print(report, flush=True)
    if "--copy-only" not in arguments:
        first = f"--LabApp.default_url=/lab/tree/{lessons()[0].name}"
        ours = [f"--ServerApp.root_dir={folder}", first, *SERVER_OPTIONS]
        given = {option.partition("=")[0] for option in options}
        LabApp.launch_instance([o for o in ours if o.partition("=")[0] not in given] + options)
