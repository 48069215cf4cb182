"""Real JupyterLab, started by the gradient-course command and driven through Chromium."""

import os

import pytest
from playwright.sync_api import expect

from course_utils.launch import lessons
from course_utils.saving import WIDGET
from tools import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="There is no chromium on PATH."
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("browser") / "我的 课程"


@pytest.fixture(scope="module")
def notebook(folder):
    with browser.chromium() as chromium, browser.jupyterlab(chromium, folder) as notebook:
        yield notebook


@pytest.mark.parametrize("lesson", lessons()[:9], ids=lambda path: path.name[:2])
def test_every_slider_of_every_lab_moves_its_picture(notebook, lesson):
    labs = browser.cells_with(r"_lab\(", lesson)
    assert labs
    with notebook(lesson.name) as page:
        browser.command(page, "notebook:run-all-cells")
        for index in labs:
            area = browser.scroll_to_cell(page, index)
            picture, reading = area.locator("svg[role=img]"), area.get_by_role("status")
            opening, height = reading.text_content(), area.bounding_box()["height"]
            for track in area.locator(".noUi-base").all():
                before = picture.screenshot()
                with browser.changing(picture):
                    on_the_left = browser.handle_position(track) < 0.25
                    browser.drag(track, 0.6 if on_the_left else 0.05)
                assert picture.screenshot() != before
                assert area.bounding_box()["height"] == height
                with browser.changing(picture):
                    area.get_by_role("button", name="Reset").click()
                expect(reading).to_have_text(opening)


def test_it_opens_on_the_first_lesson_and_plays(notebook):
    with notebook() as page:
        assert page.evaluate(f"{browser.NOTEBOOK}.context.path") == lessons()[0].name
        browser.command(page, "notebook:run-all-cells")
        area = browser.scroll_to_cell(page, browser.cells_with(r"parabola_lab\(", lessons()[0])[0])
        area.locator(".fa-play").click()
        expect(area.get_by_role("status")).to_contain_text("Converged at step 45")
        area.get_by_role("button", name="Reset").click()
        expect(area.get_by_role("status")).to_contain_text("after 10 steps")


def test_a_saved_lesson_reopens_with_its_pictures(notebook, folder):
    lesson = lessons()[1]
    (index,) = browser.cells_with(r"_lab\(", lesson)
    with notebook(lesson.name) as page:
        browser.command(page, "notebook:run-all-cells")
        expect(browser.scroll_to_cell(page, index).get_by_role("status")).to_be_visible()
        browser.command(page, "docmanager:save")
    saved = (folder / lesson.name).read_bytes()
    assert saved != lesson.read_bytes() and WIDGET.encode() not in saved
    with notebook(lesson.name) as page:
        area = browser.scroll_to_cell(page, index)
        expect(area.locator(".jp-RenderedImage img")).to_be_visible()
        expect(area).not_to_contain_text("model not found")


def test_an_upload_is_read_and_stays_text(notebook, tmp_path):
    rows = "".join(f"{i},5;{i * i % 7};{3 * i}\n" for i in range(30))
    (tmp_path / "表.csv").write_bytes(f"调查\n<b>身高</b>;$x$;体重\n{rows}".encode("gbk"))
    (tmp_path / "big.csv").write_text("a,b\n" + "1.000001,2.000001\n3.5,4\n" * 500_000, "utf-8")
    with notebook(lessons()[9].name) as page:
        browser.command(page, "notebook:run-all-cells")
        area = browser.scroll_to_cell(page, browser.cells_with(r"Explorer\(", lessons()[9])[0])

        def upload(name):
            with page.expect_file_chooser() as chooser:
                area.get_by_role("button", name="Upload").click()
            chooser.value.set_files(tmp_path / name)

        upload("big.csv")  # 12 MB, which a stock server drops
        expect(area).to_contain_text("1,000,000 rows")
        upload("表.csv")
        expect(area).to_contain_text("R² = 1.00")
        expect(area).to_contain_text("表.csv: 30 rows and 3 columns.")
        expect(area.locator("th")).to_have_text(["<b>身高</b>", "$x$", "体重"])
        assert area.locator("b, mjx-container").count() == 0
