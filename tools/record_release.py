"""Add a release's fingerprints to the list by which the command knows an unedited copy.

python tools/record_release.py [its notebooks folder]
"""

import sys
from pathlib import Path

from course_utils.launch import copies

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else copies.originals()
    patterns = [copies.NUMBERED, copies.NOTATION, "matplotlibrc"]
    files = [file for pattern in patterns for file in folder.rglob(pattern)]
    editions = {*copies.RELEASED, *map(copies.edition, files)} - {""}
    released = Path(copies.__file__).with_name("released.txt")
    released.write_text("\n".join(sorted(editions)) + "\n", "utf-8", newline="\n")
