"""The learner's folder: copies of the lessons, which are added to but never changed."""

import hashlib
import json
import os
from pathlib import Path

from .. import locale
from ..locale import _

DEFAULT_FOLDER = "my-lessons"
EDITIONS = ".gradient-course.json"  # which edition each copy was made from
NOTATION = "notation.md"  # one page for all languages, which every lesson links to
NUMBERED = "[0-9][0-9]*_*.ipynb"  # 04_extreme_dataset, 04a_pca_from_scratch


def originals() -> Path:
    """A wheel has the notebooks inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    if (package / "notebooks").is_dir():
        return package / "notebooks"
    return package.parent / "notebooks"


def subfolder(language: str) -> Path:
    """Where a language's lessons are, both among the originals and in the learner's folder."""
    return Path() if language == locale.ENGLISH else Path(language)


def lessons(language: str = locale.ENGLISH) -> list[Path]:
    """In the course's order: 04, 04a, 05."""
    return sorted((originals() / subfolder(language)).glob(NUMBERED))


def answers(language: str = locale.ENGLISH) -> list[Path]:
    return sorted((originals() / subfolder(language) / "answers").glob(NUMBERED))


def lessons_around(place: Path) -> Path | None:
    """The folder of lessons that `place` is, or is inside."""
    for folder in [place, *place.parents]:
        if folder.name == DEFAULT_FOLDER or os.path.exists(folder / EDITIONS):
            return folder
    return None


def usual_folder() -> Path:
    """my-lessons, unless the learner is in their lessons already."""
    here = Path.cwd()
    around, below = lessons_around(here), here / DEFAULT_FOLDER
    if around is None or (around != here and below.is_dir()):
        return below
    return around


def edition(notebook: Path) -> str:
    """A fingerprint of a notebook's text and code, but not of its outputs."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """The file appears complete or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def add_settings(folder: Path, language: str) -> None:
    """The files that give the notebooks in `folder` their fonts and their language."""
    settings = {"matplotlibrc": (locale.HERE / "matplotlibrc").read_bytes()}
    if language != locale.ENGLISH:
        settings["answers/matplotlibrc"] = settings["matplotlibrc"]
        settings[locale.MARKER] = f"{language}\n".encode()
    for name, content in settings.items():
        if not os.path.lexists(folder / name):
            write_whole(folder / name, content)


def copy_lessons(folder: Path, language: str = locale.ENGLISH) -> str:
    """Add the lessons and worked answers that `folder` lacks, and report on them all."""
    try:
        editions = dict(json.loads((folder / EDITIONS).read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        editions = {}
    report = [_("Your lessons are in {folder}", folder=folder / subfolder(language))]
    outdated = False
    for original in lessons(language) + answers(language):
        name = original.relative_to(originals()).as_posix()
        newest = edition(original)
        if not os.path.lexists(folder / name):
            editions[name] = newest
            write_whole(folder / EDITIONS, json.dumps(editions, indent=1).encode())
            write_whole(folder / name, original.read_bytes())
            report.append(_("  added {name}", name=name))
        elif editions.get(name, newest) == newest:
            report.append(_("  kept  {name}", name=name))
        else:
            report.append(_("  kept  {name} (there is a newer version)", name=name))
            outdated = True
    if not os.path.lexists(folder / NOTATION):
        write_whole(folder / NOTATION, (originals() / NOTATION).read_bytes())
    add_settings(folder / subfolder(language), language)
    if outdated:
        report.append(_("To get a newer version, rename your copy and run this command again."))
    return "\n".join(report)
