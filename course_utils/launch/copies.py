"""The learner's folder: copies of the lessons, which are renewed only until they are edited."""

import hashlib
import json
import os
from pathlib import Path

from .. import locale
from ..locale import _

EDITIONS = ".gradient-course.json"  # which edition each copy was made from
# The editions in past releases, for copies that the folder's own record has lost track of.
RELEASED = Path(__file__).with_name("released.txt").read_text("utf-8").split()
NOTATION = "notation.md"  # one page for all languages, which every lesson links to
NUMBERED = "[0-9][0-9]*_*.ipynb"  # 04_extreme_dataset, 04a_pca_from_scratch
COPIED = [NUMBERED, f"answers/{NUMBERED}", "matplotlibrc", "answers/matplotlibrc", locale.MARKER]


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


def shipped(language: str) -> dict[str, Path]:
    """Every file that a learner gets, by its name in their folder."""
    files = {NOTATION: originals() / NOTATION, "matplotlibrc": locale.HERE / "matplotlibrc"}
    for pattern in COPIED:
        for original in sorted((originals() / subfolder(language)).glob(pattern)):
            files[original.relative_to(originals()).as_posix()] = original
    return files


def edition(path: Path) -> str:
    """A fingerprint of the text and code. Running a notebook adds outputs and may add an empty
    cell, so those do not count. A file that cannot be read has an empty fingerprint."""
    try:
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
            text = json.dumps([source for source in sources if source])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return hashlib.sha256(text.encode()).hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """The file appears complete or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def set_aside(folder: Path, name: str) -> None:
    """Move a file into earlier/, under a name that nothing there has."""
    place, number = folder / "earlier" / name, 1
    while os.path.lexists(place):
        number += 1
        place = place.with_stem(f"{Path(name).stem}-{number}")
    place.parent.mkdir(parents=True, exist_ok=True)
    (folder / name).rename(place)
    print(_("  moved the old, unedited {name} to earlier/", name=name))


def copy_lessons(folder: Path, language: str = locale.ENGLISH) -> None:
    """Add what `folder` lacks, and renew what is old and unedited."""
    try:
        editions = dict(json.loads((folder / EDITIONS).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        editions = {}
    for name, original in shipped(language).items():
        copy, newest = folder / name, edition(original)
        theirs = edition(copy)
        if theirs != newest and theirs in [editions.get(name), *RELEASED]:
            set_aside(folder, name)
        if not os.path.lexists(copy):
            write_whole(copy, original.read_bytes())
            print(_("  added {name}", name=name))
        if edition(copy) == newest:
            editions[name] = newest
        elif editions.get(name, newest) != newest:
            print(
                _("  kept  {name} (for its newer version, rename it and run this again)", name=name)
            )
    write_whole(folder / EDITIONS, json.dumps(editions, indent=1).encode())
