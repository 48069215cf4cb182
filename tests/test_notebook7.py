"""A lesson in a plain Notebook 7, with none of the command's settings."""

import os

import nbformat
import pytest
from playwright.sync_api import expect

from course_utils.launch.copies import copy_lessons
from tools import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="There is no chromium on PATH."
)
expect.set_options(timeout=60_000)

LESSON = "00_start_here.ipynb"
NOTEBOOK_7 = (
    "notebook",
    "--ServerApp.root_dir={}",
    f"--JupyterNotebookApp.default_url=/notebooks/{LESSON}",
    "--JupyterNotebookApp.expose_app_in_browser=True",
)


def test_lesson_00_is_run_answered_and_dragged(tmp_path):
    copy_lessons(tmp_path)
    cells, answered, dragged = nbformat.read(tmp_path / LESSON, as_version=4).cells, 0, 0
    with (
        browser.chromium() as chromium,
        browser.jupyterlab(chromium, tmp_path, NOTEBOOK_7) as notebook,
        notebook() as page,
    ):
        assert page.evaluate("jupyterapp.name") == "Jupyter Notebook"
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for index, cell in enumerate(cells):
            if answer := "def " in cell.source and browser.solved(cell.source):
                page.keyboard.press("Enter")
                browser.type_code(page, answer)
            page.keyboard.press("Shift+Enter")
            if cell.cell_type == "code":
                model = f"{browser.NOTEBOOK}.model.cells.get({index})"
                page.wait_for_function(f"{model}.executionState == 'idle'")
                outputs = page.evaluate(f"{model}.toJSON().outputs")
                assert "error" not in [output["output_type"] for output in outputs]
            if answer:
                expect(browser.scroll_to_cell(page, index)).to_contain_text("Correct.")
                answered += 1
        for index in browser.cells_with(r"_lab\(", tmp_path / LESSON):
            area = browser.scroll_to_cell(page, index)
            reading = area.get_by_role("status")
            expect(reading).not_to_be_empty()
            opening = reading.text_content()
            browser.drag(area.locator(".noUi-base").first, 0.8)
            expect(reading).not_to_have_text(opening)
            area.get_by_role("button", name="Reset").click()
            expect(reading).to_have_text(opening)
            for handle in area.locator(".lab-handle").all()[:1]:
                browser.pull(handle, 30, -30)
                expect(reading).not_to_have_text(opening)
                dragged += 1
    assert answered and dragged
