"""Real JupyterLab, started by the gradient-course command and driven through Chromium."""

import io
import os
import re
from base64 import b64decode

import full_screen
import nbformat
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from course_utils.launch import lessons
from course_utils.saving import WIDGET
from tools import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="There is no chromium on PATH."
)
expect.set_options(timeout=60_000)

LABS = [
    "parabola.parabola_lab()",
    "parabola.knobs_lab()",
    "shift.shift_lab()",
    "projection.projection_lab()",
    "covariance.covariance_lab()",
    "difference.difference_lab()",
    "ascent.ascent_lab()",
    "ascent.noise_lab()",
    "eigenvector.eigenvector_lab()",
    "outlier.outlier_lab()",
    "descent.descent_lab()",
    "points.points_lab()",
    "bowl.bowl_lab()",
    "momentum.momentum_lab()",
    "batches.batch_descent_lab()",
    "batches.batch_ascent_lab()",
    "plane.plane_lab()",
    "digits.digits_lab()",
    "loss.loss_lab(lambda t: t @ t, start=(1, 1), xlim=(-2, 2), ylim=(-2, 2))",
]
QUESTIONS = "### Questions\n\n" + "**1. What will happen?**\n\nAn answer.\n\n" * 12


def code(call):
    return f"from course_utils.labs import {call.partition('.')[0]}\n\nlab = {call}\nlab"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("browser") / "我的 课程"


@pytest.fixture(scope="module")
def notebook(folder):
    with browser.chromium() as chromium, browser.jupyterlab(chromium, folder) as notebook:
        yield notebook


@pytest.fixture(scope="module")
def scratch(notebook, folder):
    """One page and one kernel for many tests, on a screen that takes mouse and finger."""
    browser.write_notebook(folder / "scratch.ipynb", "")
    with notebook("scratch.ipynb", has_touch=True) as page:
        yield page


def show(page, source):
    area = browser.run_code(page, source)
    expect(area.locator(".lab-picture")).to_be_visible()
    return area


def overlays(area):
    return area.locator(".lab-strip > svg").evaluate_all("all => all.map(s => s.innerHTML).join()")


def until_overlays(area, same, as_these):
    area.page.wait_for_function(
        "([area, same, old]) => same == "
        "([...area.querySelectorAll('.lab-strip > svg')].map(s => s.innerHTML).join() == old)",
        arg=[area.element_handle(), same, as_these],
    )


@pytest.mark.parametrize("call", LABS, ids=lambda call: re.search(r"\.(\w+)", call)[1])
def test_every_slider_box_and_handle_moves_the_picture(scratch, call):
    area = show(scratch, code(call))
    opening = overlays(area)

    def it_moved_and_resets():
        until_overlays(area, False, opening)
        area.get_by_role("button", name="Reset").click()
        until_overlays(area, True, opening)

    for control in area.locator(".lab-control").all():
        track, box = control.locator(".noUi-base"), control.get_by_role("textbox")
        first = box.input_value()
        browser.drag(track, 0.6 if browser.handle_position(track) < 0.25 else 0.05)
        expect(box).not_to_have_value(first)
        dragged = box.input_value()
        it_moved_and_resets()
        expect(box).to_have_value(first)
        browser.type_number(box, dragged)
        it_moved_and_resets()
        expect(box).to_have_value(first)
    for handle in area.locator(".lab-handle").all():
        for drag in (browser.pull, browser.swipe):
            drag(handle, 40, -25)
            it_moved_and_resets()
        handle.press("Shift+ArrowUp")
        expect(handle).to_be_focused()
        it_moved_and_resets()


def test_a_handle_stays_under_the_pointer_and_typed_values_stay_as_typed(scratch):
    area = show(scratch, code("shift.shift_lab()"))
    handle, box = area.locator(".lab-handle"), area.get_by_role("textbox", name="shift x1")
    x, y = browser.centre(handle)
    browser.pull(handle, 60, 90)
    expect(area.get_by_role("status")).to_contain_text(re.compile(r"mean is at \(\d+, -?\d\d?\)"))
    scratch.wait_for_timeout(300)
    assert browser.centre(handle) == pytest.approx((x + 60, y + 90), abs=2)
    browser.type_number(box, "−49。4")
    expect(area.get_by_role("status")).to_contain_text("mean is at (0, ")
    scratch.wait_for_timeout(300)  # time for the slider to snap to a notch, and to say so
    expect(box).to_have_value("-49.4")
    browser.type_number(box, 0)
    scratch.wait_for_timeout(500)
    expect(box).to_have_value("0")


def test_the_longest_notch_fits_its_box(scratch):
    box = show(scratch, code("ascent.ascent_lab()")).get_by_role("textbox", name="eta")
    browser.type_number(box, "1.58489e-05")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_lab_leaves_saving_and_running_to_jupyterlab_and_says_when_its_kernel_goes(
    notebook, folder
):
    browser.write_notebook(folder / "keys.ipynb", "", "")
    with notebook("keys.ipynb") as page:
        page.evaluate("jupyterapp.commands.commandExecuted.connect((_, it) => (last = it.id))")
        for touch in [
            lambda area: browser.pull(area.locator(".lab-handle"), 20, 10),
            lambda area: browser.type_number(area.get_by_role("textbox", name="eta"), 0.3),
        ]:
            area = show(page, code("parabola.parabola_lab()"))
            touch(area)
            page.keyboard.press("ControlOrMeta+s")
            page.wait_for_function("last == 'docmanager:save'")
            with browser.changing(area.locator(".lab-picture")):
                page.keyboard.press("Shift+Enter")
            expect(area.locator(".lab-picture")).to_be_visible()
        expect(area.locator(".lab-notice")).to_be_hidden()
        page.evaluate(f"{browser.NOTEBOOK}.sessionContext.restartKernel()")
        expect(area.get_by_text("Run the cell to make it live.")).to_be_visible()


def test_a_fast_drag_ends_where_the_slider_does_and_the_view_passes_it_on(scratch):
    source = code("descent.descent_lab()")
    area = show(
        scratch, f"{source}\nheard = []\nlab.view.on_msg(lambda *a: heard.append(a[1]))\nlab"
    )
    track, box = area.locator(".noUi-base").first, area.get_by_role("textbox", name="eta")
    track.locator(".noUi-handle").hover()
    scratch.mouse.down()
    for x in (2000, 0):
        scratch.mouse.move(x, 300, steps=40)
    scratch.mouse.up()
    expect(box).to_have_value("0.01")
    scratch.wait_for_timeout(500)
    expect(box).to_have_value("0.01")
    expect(browser.run_code(scratch, "heard[0]['slider']")).to_contain_text("eta")


def test_a_gradient_that_prints_leaves_the_lab_working(scratch):
    chatty = "lambda t, X, y: print(t) or X.T @ (X @ t - y) / 50"
    area = show(scratch, code(f"descent.descent_lab({chatty})"))
    for name, text in [("iterations", "2000"), ("eta", "0.01")]:
        browser.type_number(area.get_by_role("textbox", name=name), text)
    expect(area.get_by_role("status")).to_contain_text(re.compile(r"step 1,751(.|\n)*same path"))


SLEEPY = """
import time
from course_utils import draw, live
(ax,) = draw.panels()
sleep = lambda seconds: time.sleep(seconds) or f"Slept for {seconds}."
live.Lab(ax, sleep, "Nothing.", seconds=live.slider(0, 0, 2, 0.001))
"""


def test_only_a_slow_move_shows_the_kernel_as_busy(scratch):
    area = show(scratch, SLEEPY)
    session = f"{browser.NOTEBOOK}.sessionContext"
    scratch.wait_for_timeout(500)
    scratch.evaluate(
        f"window.states = []; {session}.statusChanged.connect((_, state) => states.push(state))"
    )
    area.locator(".noUi-handle").press("ArrowRight")
    expect(area.get_by_role("status")).to_have_text("Slept for 0.001.")
    scratch.wait_for_timeout(500)
    browser.type_number(area.get_by_role("textbox"), 1)
    expect(area.get_by_role("status")).to_have_text("Slept for 1.0.")
    scratch.wait_for_timeout(500)
    assert scratch.evaluate("states") == ["busy", "idle"]


TEACHERS = """
import numpy as np
from course_utils import draw, live
(ax,) = draw.panels()
ax.imshow(np.arange(12).reshape(3, 4), extent=(0, 2, 0, 1), aspect="auto", animated=True)
ax.scatter([1, 2, 3], [2, 3, 2], 900, [0, 1, 2], alpha=0.6, animated=True)
ax.text(2.2, 0.5, "Ob8", size=40, animated=True)
ax.plot([0, 90], [4, -30], "--", lw=5, animated=True)
ax.set(xlim=(0, 4), ylim=(0, 4))
live.Lab(ax, lambda: "", "Odds and ends.")
"""


@pytest.mark.parametrize("source", [TEACHERS, code("digits.digits_lab()")], ids=["own", "digits"])
def test_the_browser_draws_what_the_snapshot_shows(scratch, source):
    area = show(scratch, source)
    saved = scratch.evaluate(f"{browser.NOTEBOOK}.model.cells.get(0).toJSON().outputs[0].data")
    theirs = Image.open(io.BytesIO(b64decode(saved["image/png"]))).convert("RGB").reduce(2)
    ours = Image.open(io.BytesIO(area.locator(".lab-picture").screenshot())).convert("RGB")
    shared = (0, 0, theirs.width, ours.height - 1)
    ours, theirs = (
        np.array(picture.crop(shared).filter(ImageFilter.GaussianBlur(2)), dtype=int)
        for picture in (ours, theirs)
    )
    assert (theirs < 128).mean() > 0.03 and (np.abs(ours - theirs) > 60).mean() < 0.002


def test_a_narrow_window_wraps_the_panels_and_hides_nothing(scratch):
    scratch.set_viewport_size({"width": 768, "height": 1024})
    try:
        area = show(scratch, code("descent.descent_lab(lambda *_: 1 / 0)"))
        strips = [strip.bounding_box() for strip in area.locator(".lab-strip").all()]
        assert len({strip["y"] for strip in strips}) == 3
        assert min(strip["width"] for strip in strips) > 240
        hidden = "e => Math.max(e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight)"
        for part in (".lab-whole", ".lab-controls", ".lab-reading"):
            assert area.locator(part).evaluate(hidden) <= 1
    finally:
        scratch.set_viewport_size({"width": 1366, "height": 768})


def test_shift_enter_leaves_sliders_picture_and_question_in_view(notebook, folder):
    calls = ["momentum.momentum_lab()", "shift.shift_lab()", "batches.batch_ascent_lab()"]
    cells = [cell for call in calls for cell in (code(call), QUESTIONS)]
    browser.write_notebook(folder / "laptop.ipynb", QUESTIONS, *cells)
    with notebook("laptop.ipynb", viewport={"width": 1280, "height": 720}) as page:
        page.locator(".jp-Cell").first.click()
        for index in range(1, len(cells), 2):
            page.keyboard.press("Shift+Enter")
            page.keyboard.press("Shift+Enter")
            lab, text = (
                page.locator(f'.jp-Cell[data-windowed-list-index="{i}"]')
                for i in (index, index + 1)
            )
            expect(lab.locator(".lab-whole")).to_be_in_viewport(ratio=0.99)
            expect(text.locator("strong").first).to_be_in_viewport(ratio=0.99)


def test_a_lab_works_in_two_tabs_and_is_saved_as_a_picture(notebook, folder):
    browser.write_notebook(folder / "tabs.ipynb", "")
    source = code("parabola.parabola_lab()")
    with notebook("tabs.ipynb") as first, first.context.new_page() as second:
        second.goto(re.sub(r"/lab/.*", "/lab/workspaces/second/tree/tabs.ipynb", first.url))
        second.wait_for_function(
            f"window.{browser.NOTEBOOK}.sessionContext.session.kernel.id".replace(".", "?.")
        )
        for area in [show(first, source), show(second, source)]:
            browser.type_number(area.get_by_role("textbox", name="iterations"), 37)
            expect(area.get_by_role("status")).to_contain_text("after 37 steps")
        browser.command(first, "docmanager:save")
    (output,) = nbformat.read(folder / "tabs.ipynb", as_version=4).cells[0].outputs
    assert WIDGET not in output.data
    with notebook("tabs.ipynb") as page:
        expect(browser.scroll_to_cell(page, 0).locator(".jp-RenderedImage img")).to_be_visible()


def test_it_opens_on_the_first_lesson_and_plays(notebook):
    (lesson,) = [path for path in lessons() if path.stem == "00_start_here"]
    with notebook() as page:
        assert page.evaluate(f"{browser.NOTEBOOK}.context.path") == lesson.name
        browser.command(page, "notebook:run-all-cells")
        for index in browser.cells_with(r"_lab\(", lesson):
            expect(browser.scroll_to_cell(page, index).get_by_role("status")).not_to_be_empty()
        area = browser.scroll_to_cell(page, browser.cells_with(r"parabola_lab\(", lesson)[0])
        area.locator(".fa-play").click()
        expect(area.get_by_role("status")).to_contain_text("Converged at step 45")
        area.get_by_role("button", name="Reset").click()
        expect(area.get_by_role("status")).to_contain_text("after 10 steps")


def test_lesson_05_from_top_to_bottom_by_keyboard_and_mouse(notebook, folder):
    """Every exercise is typed, and every lab moved. The saved file has it all."""
    (path,) = folder.glob("05_*.ipynb")
    cells, solved = nbformat.read(path, as_version=4).cells, 0
    with notebook(path.name) as page:
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for index, cell in enumerate(cells[:-1]):
            here = page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
            if answer := browser.solved(cell.source):
                page.keyboard.press("Enter")
                browser.type_code(page, answer)
            page.keyboard.press("Shift+Enter")
            if cell.cell_type == "code":
                count = f"{browser.NOTEBOOK}.model.cells.get({index}).executionCount"
                page.wait_for_function(count)
            if answer:
                expect(browser.scroll_to_cell(page, index)).to_contain_text("Correct.")
                solved += 1
            elif cell.cell_type == "code" and "_lab(" in cell.source:
                opening = browser.scroll_to_cell(page, index).get_by_role("status").text_content()
                browser.pull(here.locator(".lab-point").last, 30, -30)
                expect(here.get_by_role("status")).not_to_have_text(opening)
                page.keyboard.press("Escape")
                page.keyboard.press("j")
        with page.expect_response(lambda it: it.request.method == "PUT" and "05_" in it.url):
            page.keyboard.press("ControlOrMeta+s")
    assert solved >= 4 and f"{solved} of {solved} passed" in path.read_text("utf-8")


def test_a_saved_program_from_scratch_comes_back_with_its_picture(notebook, folder):
    (path,) = folder.glob("04a_*.ipynb")
    index = browser.cells_with(r"interact\(", path)[0]
    with notebook(path.name) as page:
        browser.command(page, "notebook:run-all-cells")
        expect(browser.scroll_to_cell(page, index).locator("img")).to_be_visible()
        browser.command(page, "docmanager:save")
    with notebook(path.name) as page:
        expect(browser.scroll_to_cell(page, index)).to_have_text(
            "Run this cell to get its sliders."
        )
        expect(browser.scroll_to_cell(page, index - 2).locator("img")).to_be_visible()


@pytest.mark.parametrize("screen", [(1920, 1080), (960, 540)], ids=["projector", "at 200%"])
def test_a_full_screen_holds_the_whole_lab_and_dragging_stays_exact(notebook, folder, screen):
    browser.write_notebook(folder / "lecture.ipynb", "", "")
    size = dict(zip(["width", "height"], screen, strict=True))
    with notebook("lecture.ipynb", viewport=size, screen=size) as page:
        for call in ["momentum.momentum_lab()", "shift.shift_lab()", "descent.descent_lab()"]:
            area = show(page, code(call))
            area.get_by_role("button", name="Full screen").click()
            full_screen.check(area, track=".noUi-base")
            page.keyboard.type("ddx")  # which would delete the cell
            area.get_by_role("button", name="Full screen").click()
            page.wait_for_function("!document.fullscreenElement")
            assert page.evaluate(f"{browser.NOTEBOOK}.content.widgets.length") == 2
