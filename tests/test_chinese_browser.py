"""Both editions on one real server, started with --lang zh."""

import os

import pytest
from playwright.sync_api import expect

from course_utils.launch import lessons
from tools import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="There is no chromium on PATH."
)
expect.set_options(timeout=60_000)

WRONG = "from course_utils.exercises import exercise\nexercise('perfect_eta').check(1)"


def test_a_chinese_lab_and_exercise_beside_an_english_lesson(tmp_path, monkeypatch):
    (lab,) = browser.cells_with(r"parabola_lab\(", lessons("zh")[0])
    command = ("course_utils", "--lang=zh")
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "my-lessons"
    with browser.chromium() as chromium, browser.jupyterlab(chromium, folder, command) as opened:
        with opened() as page:
            expect(page.get_by_role("menuitem", name="内核")).to_be_visible()
            page.evaluate(f"i => {{ {browser.NOTEBOOK}.content.activeCellIndex = i }}", lab)
            browser.command(page, "notebook:run-cell")
            area = browser.scroll_to_cell(page, lab)
            expect(area.get_by_role("button", name="重置")).to_be_visible()
            box = area.get_by_role("textbox", name="学习率 eta")
            box.fill("1.1")
            box.press("Enter")
            expect(area).to_contain_text("发散")
        browser.write_notebook(folder / "zh/mine.ipynb", "")
        browser.write_notebook(folder / "mine.ipynb", "")
        for name, diagnosis in [("zh/mine", "这样会落到 6"), ("mine", "That lands at 6")]:
            with opened(f"{name}.ipynb") as page:
                expect(browser.run_code(page, WRONG)).to_contain_text(diagnosis)
