"""The course as a static site: `python -m web [FOLDER]`.

When the site is built:

    runtime.py    Python for the browser, the scripts and their licences; see `precompile` too
    downloads.py  the wheel, the source, and the cell that opens a downloaded lesson
    edition.py    one language's pages, staged for Sphinx, which `conf.py` sets up
    front.py      the front page; install.md is the page on installing
    lessons.py    a notebook as a page, with what its live cells need
    recording.py  running a notebook's cells, to keep their labs and their names
    formulas.py   KaTeX for Sphinx
    search.py     Chinese for its search
    languages.py  the languages, and the files of their pages
    sentences.py  the site's own words

In the browser:

    in_page/      Python, in a worker: runs the cells and moves the labs
    scripts/      JavaScript, which carries events and pictures

driving.py serves the result to the tests and the benchmark.
"""

from pathlib import Path

WEB = Path(__file__).parent
ROOT = WEB.parent
