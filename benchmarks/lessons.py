"""Time each lesson in a fresh kernel, and watch a kernel's memory: python benchmarks/lessons.py"""

import time

import nbformat
from nbclient import NotebookClient

from course_utils.launch import lessons

SETUP = "import gc, psutil\nfrom course_utils.labs.descent import descent_lab"
RERUN = "lab = descent_lab()\nlab"
MOVES = "for i in range(1000):\n    lab.sliders['eta'].value = 0.01 * (1 + i % 50)"
MEMORY = "gc.collect()\nprint(psutil.Process().memory_info().rss // 2**20, end='')"


def megabytes(batch: list[str]) -> list[str]:
    """The kernel's resident memory after each of four batches of cells."""
    sources = [SETUP, RERUN, *[*batch, MEMORY] * 4]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, store_widget_state=False).execute()
    return [cell.outputs[0].text for cell in notebook.cells if cell.source == MEMORY]


if __name__ == "__main__":
    for lesson in lessons():
        start = time.perf_counter()
        NotebookClient(nbformat.read(lesson, as_version=4)).execute()
        print(f"{lesson.name}: {time.perf_counter() - start:.1f} s")
    print("MB after each 1,000 moves:", *megabytes([MOVES]))
    print("MB after each 50 reruns:", *megabytes([RERUN] * 50))
