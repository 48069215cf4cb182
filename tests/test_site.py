"""The built site, in Chromium and under a sub-path. `make test-site` runs these."""

import json
import os
import re
import string
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin

import full_screen
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from site_fixtures import SITE, needs_site

from course_utils.exercises import exercise
from tools import browser
from web import WEB, driving
from web.driving import run, type_setting, wait_until_live, write
from web.in_page.landscape import contour
from web.languages import languages
from web.sentences import SENTENCES, sentences

pytestmark = needs_site

PAGES = {
    language.address(name): path
    for language in languages()
    for name, path in language.pages().items()
}
CHECK = re.compile(r'exercise\("(\w+)"\)\.check\((\w+)\)')
LIVE = [
    page
    for page, path in PAGES.items()
    if path.suffix == ".ipynb" and re.search(r"_lab\(|\.check\(", path.read_text("utf-8"))
]
REGRESSION = "notebooks/05_linear_regression_gd.html"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


@pytest.fixture
def lesson(visit):
    wait_until_live(page := visit(REGRESSION))
    return page


def exercise_cell(page, name):
    cells = nbformat.read(PAGES[REGRESSION], as_version=4).cells
    return driving.cell(page, next(it.id for it in cells if f'exercise("{name}")' in it.source))


def editable_lab(page):
    return page.locator(".live.lab:has(.cm-editor)").first


def reading(lab):
    return lab.get_by_role("status").text_content()


def verdict(cell):
    return cell.locator("[data-cell]").text_content()


def code_in(cell):
    cell.scroll_into_view_if_needed()
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def answer(name, definition):
    function = re.match(r"\w+ (\w+)", definition)[1]
    check = f'exercise("{name}").check({function})'
    return f"from course_utils.exercises import exercise\n{definition}\n{check}"


MSE = answer("mse", "def my_mse(theta, X_b, y):\n    return np.mean((X_b @ theta - y) ** 2)  # 对")


# The same verdicts and readings as a kernel's

# Run in the kernel after a lab's cell: move every slider and handle in turn, and note the readings.
TOUR = """
def tour(lab):
    stops = [("open", "", 0, lab.reading)]
    for name in lab.sliders:
        notches = lab.scene.controls[name].notches()
        lab.set(**{name: notches[notch := len(notches) * 2 // 5]})
        stops.append(("slide", name, notch, lab.reading))
    for name in lab.scene.handles:
        lab.set(**lab.scene.moved(lab.settings, lab.frame, {"handle": name, "nudge": [10, 0]}))
        stops.append(("nudge", name, 0, lab.reading))
    return stops

print(__import__("json").dumps(tour(Out[max(Out)])))
"""


def attempts(source):
    """An exercise's stub, a slip in its solution, one of its known mistakes, and its solution."""
    name, own = CHECK.search(source).groups()
    it = exercise(name)
    it.learners_name = own
    right = it.solution().detail
    if it.cases:
        slip = re.sub(r"(return|yield) (?!self)(.*)", r"\1 2 * (\2)", right)
    else:
        right, slip = f"{own} = {right}", f"{own} = 12345"
    first = f'next(iter(exercise("{name}").mistakes.values()))'
    known = f"{own} = {first}\n{own} = {own}[0] if type({own}) is tuple else {own}"
    around = f'from course_utils.exercises import exercise\n{{}}\nexercise("{name}").check({own})'
    return [source, *(around.format(code) for code in (slip, known, right))]


def kernels_results(path):
    """For each try at each live cell: its id, the code to type, and what a real kernel gives."""
    cells, tries = [], []

    def note(cell, typed, shown):
        cells.append(nbformat.v4.new_code_cell(shown))
        tries.append((cell.id, typed, cells[-1]))

    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type != "code" or "draw.show(" in cell.source:
            continue
        if CHECK.search(cell.source):
            for code in attempts(cell.source):
                note(cell, code, code)
        elif "progress(" in cell.source:
            note(cell, None, cell.source)
        else:
            cells.append(nbformat.v4.new_code_cell(cell.source))
        if "_lab(" in cell.source:
            note(cell, None, TOUR)
            edited = re.sub(
                r"return (?!\.\.\.)([^#\n]*)", r"return 0.5 * np.array(\1)", cell.source
            )
            if edited != cell.source:
                cells.append(nbformat.v4.new_code_cell(edited))
                note(cell, edited, TOUR)
    return cells, tries


@pytest.mark.parametrize("name", LIVE)
def test_every_lab_and_exercise_says_what_a_kernel_says(visit, name, tmp_path):
    page = visit(name)
    cells, tries = kernels_results(PAGES[name])
    notebook = nbformat.v4.new_notebook(cells=cells)
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.widget_registry = {}
    language = "zh" if name.startswith("zh/") else "en"
    client.execute(env=os.environ | {"GRADIENT_COURSE_LANGUAGE": language})
    outputs = {cell.id: cell.outputs for cell in notebook.cells}
    wait_until_live(page)
    assert page.locator(".live:not(.spare)").count() == len({cell_id for cell_id, _, _ in tries})
    for cell_id, typed, in_kernel in tries:
        cell, output = driving.cell(page, cell_id), outputs[in_kernel.id][-1]
        if typed:
            run(cell, typed)
            assert cell.locator("pre.error").text_content() == ""
        if in_kernel.source == TOUR:
            follow_tour(cell, json.loads(output.text))
        else:
            as_parsed = (
                "html => Object.assign(document.createElement('div'), {innerHTML: html}).innerHTML"
            )
            expected = page.evaluate(as_parsed, output.data["text/html"])
            assert cell.locator("[data-cell]").inner_html() == expected


def follow_tour(lab, stops):
    assert len(stops) > 1
    for action, name, notch, expected in stops:
        if action == "slide":
            lab.locator(f'[type=range][name="{name}"]').fill(str(notch))
        elif action == "nudge":
            lab.locator(f'[data-handle="{name}"]').press("Shift+ArrowRight")
        driving.wait_for_answer(lab)
        assert reading(lab) == expected, (action, name)


# The book


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.resources, self.ids, self.undescribed = [], [], set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids.add(given.get("id"))
        if target := given.get("href") or given.get("src"):
            (self.links if tag == "a" else self.resources).append(target)
        if tag == "img" and " " not in given.get("alt", "") and given.get("alt", "").isascii():
            self.undescribed.append(given["src"])


def test_no_link_is_broken_and_every_picture_is_described(address):
    pages = {path: Links(path) for path in SITE.rglob("*.html")}
    assert {SITE / name for name in PAGES} <= pages.keys()
    for path, page in pages.items():
        assert page.undescribed == [], path
        outside = [link for link in page.links if link.startswith(("https:", "http:"))]
        for link in {*page.links, *page.resources} - {*outside, "data:,"}:
            url, anchor = urldefrag(urljoin(address + path.relative_to(SITE).as_posix(), link))
            target = driving.file_at(SITE, address, url)
            assert url.startswith(address) and target.is_file(), (path, link)
            assert not anchor or unquote(anchor) in pages[target].ids, (path, link)


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_every_page_fits_a_phone_and_shows_its_pictures_and_formulas(visit, address, scripts):
    page = visit(**PHONE, java_script_enabled=scripts)
    page.context.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript"))
    for name in ["index.html", "install.html", "zh/index.html", "zh/install.html", *PAGES]:
        page.goto(address + name)
        page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name
        assert page.evaluate("[...document.images].every(it => it.naturalWidth)"), name
        empty = "[data-cell]:not([data-cell$=spare], :has(img, details, pre))"
        assert page.locator(empty).count() == 0, name
        page.evaluate("document.querySelectorAll('.cell, pre, code').forEach(it => it.remove())")
        assert not re.search(r"\$|\*\*", page.locator("article").inner_text()), name


def test_search_finds_a_lesson_in_each_language(visit):
    for language in languages():
        word = {"en": "condition number", "zh": "条件数"}[language.code]
        page = visit(f"{language.address('search')}?q={word}")
        expect(page.locator(".search a[href*='notebooks/06_']").first).to_be_visible()


def test_search_quotes_neither_the_banner_nor_a_formula_twice(visit):
    page = visit("search.html?q=transpose")
    expect(page.locator(".search .context").first).to_be_visible()
    html = (SITE / REGRESSION).read_text("utf-8")
    quotable = page.evaluate("html => Search.htmlToText(html)", html)
    assert SENTENCES["download"] not in quotable
    assert "y=3x+4" in quotable and "y=3x+4y=3x+4" not in quotable


def test_the_language_switch_keeps_the_page_and_the_answers(lesson):
    write(exercise_cell(lesson, "mse"), MSE)
    for language in languages()[::-1]:
        lesson.get_by_role("link", name=language.name, exact=True).click()
        lesson.wait_for_url(f"**/{language.address(REGRESSION.removesuffix('.html'))}")
        expect(lesson.locator("button.run").first).to_have_text(sentences(language.code)["run"])
        assert code_in(exercise_cell(lesson, "mse")) == MSE


def test_a_cell_can_be_copied_and_the_theme_changed(visit):
    page = visit("notebooks/04a_pca_from_scratch.html", permissions=["clipboard-read"])
    code = page.locator(".cell:not(.live) .cell_input").first
    code.hover()
    code.locator(".copybtn").click()
    assert (
        page.evaluate("navigator.clipboard.readText()") == code.locator("pre").inner_text().strip()
    )
    page.locator(".theme-toggle:visible").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 20, 22)")


def test_the_cells_that_need_jupyterlab_say_so(visit):
    for name in PAGES:
        if re.match(r"notebooks/(04a|05a|09)", name):
            assert SENTENCES["widget"] in visit(name).locator("article").inner_text()


def test_the_first_lesson_is_15_mb_at_most_and_the_next_1(visit, address):
    page, fetched = visit(), set()
    page.context.on("request", lambda request: fetched.add(request.url))
    for name, most in [("00", 15e6), ("08", 1e6)]:
        before = set(fetched)
        page.goto(address + next(it for it in LIVE if it.startswith(f"notebooks/{name}")))
        wait_until_live(page)
        assert most / 20 < driving.compressed_size(SITE, address, fetched - before) <= most


@pytest.mark.parametrize("path", sorted(WEB.glob("locale/*.po")), ids=lambda path: path.stem)
def test_each_translation_has_its_sentences_placeholders(path):
    assert path.read_text("utf-8").count("\nmsgid ") == len(SENTENCES) + 1
    for name, text in sentences(path.stem).items():
        assert text != SENTENCES[name]
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", SENTENCES[name]))


# Labs


def test_a_lab_answers_the_mouse_the_keys_and_its_buttons(lesson):
    lab = editable_lab(lesson)
    status, opening = lab.get_by_role("status"), reading(lab)
    for move in [
        lambda: browser.pull(lab.locator(".lab-handle"), 40, -30),
        lambda: lab.get_by_role("slider", name="eta").press("ArrowRight"),
        lambda: lab.get_by_role("button", name="Play").click(),
    ]:
        picture = lab.locator(".lab-picture").inner_html()
        move()
        expect(status).not_to_have_text(opening)
        assert lab.locator(".lab-picture").inner_html() != picture
        lab.get_by_role("button", name="Reset").click()
        expect(status).to_have_text(opening)
    type_setting(lab, "iterations", 2000)
    type_setting(lab, "eta", "0,4616")
    assert "eta > 0.4615" in reading(lab)
    type_setting(lab, "eta", "fast")
    assert "eta takes a number from" in reading(lab)
    expect(lab.get_by_role("textbox", name="eta")).to_have_value("0.4616")


def test_a_finger_turns_a_view(visit):
    wait_until_live(page := visit(REGRESSION, **PHONE))
    view = page.locator(".lab-view").first
    overlay = view.locator("../*[name()='svg']")
    before = overlay.inner_html()
    browser.swipe(view, 60, 10)
    page.wait_for_function(
        "([it, old]) => it.innerHTML != old", arg=[overlay.element_handle(), before]
    )


def test_on_a_phone_a_scroll_moves_no_slider_and_the_reading_stays_in_sight(visit):
    wait_until_live(page := visit(REGRESSION, **PHONE))
    lab = editable_lab(page)
    eta, opening = lab.get_by_role("slider", name="eta"), reading(lab)
    eta.evaluate("it => it.scrollIntoView({block: 'center', behavior: 'instant'})")
    expect(lab.get_by_role("status")).to_be_in_viewport(ratio=0.9)
    notch, top = eta.input_value(), page.evaluate("scrollY")
    browser.swipe(eta, 2, -120)
    page.wait_for_function("top => scrollY > top", arg=top)
    assert (eta.input_value(), reading(lab)) == (notch, opening)
    page.wait_for_timeout(1000)  # for the page to stop gliding
    browser.swipe(eta, 40, 0)
    expect(lab.get_by_role("status")).not_to_have_text(opening)
    expect(lab.locator(".cm-gutters")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_lab_says_nothing_of_code_that_it_is_not_following(lesson):
    lab = editable_lab(lesson)
    right = "from course_utils.labs.descent import descent_lab\ndescent_lab(mse_gradient)"
    run(lab, right)
    lesson.keyboard.type("(")
    assert reading(lab) == SENTENCES["not_run"]
    lesson.keyboard.press("Shift+Enter")
    expect(lab.locator("pre.error")).to_contain_text("SyntaxError")
    assert reading(lab) == SENTENCES["no_run"] and lab.locator("svg path").count() == 0
    run(lab, right)
    type_setting(lab, "iterations", 3)
    assert "3 steps" in reading(lab) and "same path" in reading(lab)


def test_a_lab_follows_an_earlier_answer_through_a_change_and_a_reload(lesson):
    cell, lab = exercise_cell(lesson, "mse_gradient"), editable_lab(lesson)
    code = answer("mse_gradient", "def mine(t, X, y):\n    return {} * X.T @ (X @ t - y) / len(y)")
    run(cell, code.format(1))
    run(lab, "from course_utils.labs.descent import descent_lab\ndescent_lab(mine)")
    assert "another path" in reading(lab)
    run(cell, code.format(2))
    assert "same path" in reading(lab)
    lesson.keyboard.type(" ")
    lesson.reload()
    wait_until_live(lesson)
    assert "same path" in reading(lab)
    assert verdict(cell).startswith(SENTENCES["not_run"])
    cell.locator(".cm-content").press("ControlOrMeta+End")
    lesson.keyboard.press("Backspace")
    assert verdict(cell).startswith("Correct.")


def test_an_earlier_answer_drives_the_lab_and_other_data_is_refused(lesson):
    gradient = "def my_mse_gradient(theta, X_b, y):\n    return mse(theta, X_b, y) * nonsense"
    run(exercise_cell(lesson, "mse_gradient"), answer("mse_gradient", gradient) + "\nX = 0")
    lab = editable_lab(lesson)
    call = "from course_utils.labs.descent import descent_lab\ndescent_lab({}, X={}, y=y)"
    run(lab, call.format("my_mse_gradient", "X"))
    assert "name 'nonsense' is not defined" in reading(lab)
    run(lab, "from course_utils.labs.descent import descent_lab\ndescent_lab(mse_gradient)")
    assert "same path" in reading(lab)
    run(lab, call.format("mse_gradient", "2 * X"))
    expect(lab.locator("pre.error")).to_have_text("To give this lab another X, use JupyterLab.")


def test_a_new_loss_gets_its_own_picture(visit):
    wait_until_live(page := visit(next(it for it in LIVE if it.startswith("notebooks/10"))))
    lab = editable_lab(page)
    original = lab.locator("img").first.get_attribute("src")
    loss = "lambda t: (t[0] - 30) ** 2 + t[1] ** 2, start=(25, 0), xlim=(20, 40), ylim=(-9, 9)"
    run(lab, f"from course_utils.labs.loss import loss_lab\nloss_lab({loss})")
    picture = lab.locator("img").first
    assert picture.evaluate("it => it.decode().then(() => true)")
    assert ">40</text>" in unquote(picture.get_attribute("src"))
    page.on("dialog", lambda dialog: dialog.accept())
    lab.get_by_role("button", name="Start again").click()
    expect(picture).to_have_attribute("src", original)


def test_a_contour_of_a_bowl_is_a_circle():
    grid = np.stack(np.meshgrid(np.linspace(-2, 2, 70), np.linspace(-3, 3, 50)))
    pieces = contour(grid, np.sum(grid**2, axis=0), 1).reshape(-1, 3, 2)[:, :2]
    assert np.linalg.norm(pieces, axis=2) == pytest.approx(1, abs=0.005)
    assert np.linalg.norm(pieces[:, 1] - pieces[:, 0], axis=1).sum() == pytest.approx(
        6.28, abs=0.03
    )


def test_a_lab_shows_its_picture_while_python_loads_and_says_if_that_fails(visit, address):
    page, held = visit(), []
    page.context.route("**/*.wasm", lambda route: held.append(route))
    page.goto(address + REGRESSION)
    lab = editable_lab(page)
    expect(lab.locator(".status")).to_have_text(re.compile(r"Python is loading: [1-9]\d%"))
    expect(lab.locator("svg path").first).to_be_visible()
    expect(lab.get_by_role("slider").first).to_be_disabled()
    held[0].abort()
    expect(lab.locator(".status")).to_have_text(SENTENCES["failed"])


# Exercises


def test_an_answer_may_call_the_lessons_functions_and_earlier_answers(lesson):
    run(exercise_cell(lesson, "mse"), MSE)
    cell = exercise_cell(lesson, "linear_regression")
    fit = "theta = gradient_descent(add_ones(X), y, np.zeros(2), 0.01)"
    run(cell, f"{fit}\nprint(theta.round(4), my_mse(np.zeros(2), X_b, y).round(4))")
    assert cell.locator(".printed").text_content() == "[4.0215 3.0071] 53.1604\n"


def test_the_editor_indents_and_lets_the_keyboard_leave(lesson):
    cell, keyboard = exercise_cell(lesson, "mse"), lesson.keyboard
    write(cell, "def f():")
    keyboard.type("\nreturn 1\n")
    keyboard.press("Backspace")
    keyboard.type("f() + 1")
    assert code_in(cell) == "def f():\n    return 1\nf() + 1"
    for key in ["Escape", "Tab", "Enter"]:
        keyboard.press(key)
    expect(cell.locator(".printed")).to_have_text("2")


def test_every_printable_key_reaches_the_editor_and_a_box(lesson):
    keys = "# " + string.printable.strip()
    write(cell := exercise_cell(lesson, "mse"), keys)
    assert code_in(cell) == keys
    box = editable_lab(lesson).get_by_role("textbox", name="eta")
    box.press("ControlOrMeta+a")
    box.press_sequentially("1.58489e-05")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
    box.press_sequentially(keys)
    expect(box).to_have_value("1.58489e-05" + keys)


def test_a_verdict_stands_only_beside_the_text_that_it_judged(lesson, address):
    cell, checks = exercise_cell(lesson, "mse"), lesson.locator(".live.progress")
    wrong = answer("mse", "def my_mse(theta, X_b, y):\n    return 1.0")

    def by_a_stopped_run():
        write(other := exercise_cell(lesson, "mse_gradient"), "while True: pass")
        lesson.keyboard.press("Shift+Enter")
        write(cell, wrong)
        lesson.keyboard.press("Shift+Enter")
        cell.get_by_role("button", name="Stop").click()
        expect(other.locator("pre.error")).to_have_text(SENTENCES["stopped"])
        wait_until_live(lesson)

    def by_a_second_tab():
        with lesson.context.new_page() as second:
            second.goto(address + REGRESSION)
            write(exercise_cell(second, "mse"), wrong)
            expect(cell).to_contain_text("return 1.0")

    for change in [by_a_stopped_run, by_a_second_tab, lambda: run(cell, MSE + "(")]:
        run(cell, MSE)
        assert verdict(cell).startswith("Correct.") and "✓ mse" in checks.text_content()
        change()
        expect(checks).to_contain_text("0 of")
        assert "Correct" not in verdict(cell)


def test_an_open_hint_stays_while_the_answer_is_typed(lesson):
    cell = exercise_cell(lesson, "mse")
    cell.get_by_text("Hint 1").click()
    write(cell, MSE)
    expect(cell.get_by_text(exercise("mse").hints[0])).to_be_visible()


def test_code_that_fills_the_memory_takes_the_blame_and_is_not_run_again(lesson):
    cell = exercise_cell(lesson, "mse_gradient")
    run(cell, "kept = []\nwhile True: kept.append(np.empty(10**7))")
    expect(cell.locator("pre.error")).to_have_text(SENTENCES["out_of_memory"])
    run(exercise_cell(lesson, "mse"), MSE)
    assert verdict(exercise_cell(lesson, "mse")).startswith("Correct.")
    lesson.reload()
    wait_until_live(lesson)
    assert verdict(cell).startswith(SENTENCES["not_run"])


def test_lesson_05_from_top_to_bottom_by_keyboard_and_mouse(lesson):
    solved = 0
    for it in nbformat.read(PAGES[REGRESSION], as_version=4).cells:
        cell = driving.cell(lesson, it.id)
        if code := browser.solved(it.source):
            run(cell, code)
            assert code_in(cell) == code and verdict(cell).startswith("Correct.")
            solved += 1
        elif it.cell_type == "code" and "_lab(" in it.source:
            opening = reading(cell)
            browser.pull(cell.locator(".lab-point").last, 30, -30)
            expect(cell.get_by_role("status")).not_to_have_text(opening)
    expect(lesson.locator(".live.progress")).to_contain_text(f"{solved} of {solved} passed")


def test_what_the_code_prints_or_raises_stays_text(lesson):
    cell, markup = exercise_cell(lesson, "mse"), "<img src=x onerror=alert(1)>"
    run(cell, f"print({markup!r})\nraise ValueError({markup!r})")
    assert cell.inner_text().count(markup) == 5  # twice typed, printed, raised and quoted
    run(cell, f"class A:\n    _repr_html_ = __repr__ = lambda self: {markup!r}\nA()")
    expect(cell.locator(".printed")).to_have_text(markup)
    run(cell, answer("mse", f"def f(theta, X_b, y):\n    return int({markup!r})"))
    assert markup in cell.locator("[data-cell]").inner_text()
    assert cell.locator("img").count() == 0
    for code, words in [
        ("def f(:", "SyntaxError"),
        ("import pandas", "pandas needs JupyterLab"),
        ("import numpi", "No module named 'numpi'"),
        ("plt.plot(x, y)", "plt needs JupyterLab"),
        ("def f(): f()\nf()", "RecursionError"),
        ("for i in range(10**5): print(i)", "The rest of what it printed is left out."),
    ]:
        run(cell, code)
        assert words in cell.inner_text()


@pytest.mark.parametrize("ending", ["stopped", "too_slow", "crashed"])
def test_an_endless_loop_or_a_crash_costs_only_a_restart(visit, address, ending):
    page = visit()
    page.clock.install()
    page.goto(address + REGRESSION)
    run(exercise_cell(page, "mse"), MSE)
    cell, lab = exercise_cell(page, "mse_gradient"), editable_lab(page)
    code = "import os\nos.abort()" if ending == "crashed" else "while True: print(1)"
    write(cell, code)
    cell.get_by_role("button", name="Run").click()
    if ending == "stopped":
        cell.get_by_role("button", name="Stop").click()
    elif ending == "too_slow":
        page.clock.fast_forward(21_000)
    expect(cell.locator("pre.error")).to_have_text(SENTENCES[ending].format(seconds=20))
    wait_until_live(page)
    assert code_in(cell) == code
    type_setting(lab, "iterations", 3)
    assert "3 steps" in reading(lab)
    run(cell, "print(my_mse(np.zeros(1), np.ones((1, 1)), np.array([3])))")
    expect(cell.locator(".printed")).to_have_text("9.0")


def test_answers_survive_a_second_tab_and_a_reload(lesson, address):
    second = lesson.context.new_page()
    second.goto(address + REGRESSION)
    run(exercise_cell(lesson, "mse"), MSE)
    write(exercise_cell(second, "mse_gradient"), "while True: pass")
    expect(exercise_cell(lesson, "mse_gradient")).to_contain_text("while True: pass")
    assert code_in(exercise_cell(second, "mse")) == MSE
    exercise_cell(second, "mse_gradient").get_by_role("button", name="Run").click()
    second.close()

    lesson.reload()
    wait_until_live(lesson)
    assert code_in(exercise_cell(lesson, "mse")) == MSE
    expect(exercise_cell(lesson, "mse")).to_contain_text("Correct.")
    expect(lesson.locator(".live.progress")).to_contain_text("✓ mse")


def test_a_tab_that_only_follows_another_stores_nothing(visit, address):
    typing = visit()
    following = typing.context.new_page()
    typing.context.route(
        "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    for tab in (typing, following):
        tab.goto(address + REGRESSION)
    following.evaluate("window.stored = 0; void (Storage.prototype.setItem = () => stored++)")
    write(exercise_cell(typing, "mse"), "the last key")
    expect(exercise_cell(following, "mse")).to_contain_text("the last key")
    assert following.evaluate("stored") == 0


def test_answers_survive_a_build_with_new_cell_ids_and_a_reworded_stub(visit, address):
    page = visit()
    page.context.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.goto(address + REGRESSION)
    for number, cell in enumerate(page.locator(".live:has(.cm-editor)").all()):
        write(cell, f"answer {number}")
    html = (SITE / REGRESSION).read_text("utf-8")
    html = html.replace('"05-', '"new-05-').replace("return ...", "return ...  # yours")
    page.route(
        address + REGRESSION, lambda route: route.fulfill(body=html, content_type="text/html")
    )
    page.reload()
    cells = page.locator(".live:has([data-cell^=new-]):has(.cm-editor)").all()
    assert [code_in(cell) for cell in cells] == [f"answer {n}" for n in range(number + 1)]


def test_a_browser_that_keeps_nothing_says_so(visit, address):
    page = visit()
    page.add_init_script(
        "const set = Storage.prototype.setItem;"
        "Storage.prototype.setItem = function (key, text) {"
        "  if (text.length > 10) throw new Error('Full'); set.call(this, key, text) }"
    )
    page.goto(address + REGRESSION)
    run(cell := exercise_cell(page, "mse"), MSE)
    assert "Correct." in cell.inner_text() and SENTENCES["not_saved"] in cell.inner_text()


def test_the_download_is_the_lesson_with_the_answers_in_it(lesson):
    write(exercise_cell(lesson, "mse"), MSE)
    with lesson.expect_download() as download:
        lesson.get_by_role("link", name="Download as a notebook").click()
    assert download.value.suggested_filename == PAGES[REGRESSION].name
    ours, theirs = (nbformat.read(it, 4) for it in (PAGES[REGRESSION], download.value.path()))
    nbformat.validate(theirs)
    pairs = zip(ours.cells, theirs.cells[1:], strict=True)
    ((stub, answered),) = [(old, new) for old, new in pairs if old != new]
    assert 'exercise("mse")' in stub.source
    assert (answered.source, answered.outputs) == (MSE, [])


@pytest.mark.parametrize("screen", [(1920, 1080), (960, 540)], ids=["projector", "at 200%"])
def test_a_full_screen_holds_the_whole_lab_and_dragging_stays_exact(visit, screen):
    size = dict(zip(["width", "height"], screen, strict=True))
    wait_until_live(page := visit(REGRESSION, viewport=size, screen=size))
    for lab in page.locator(".live.lab").all()[:2]:
        lab.get_by_role("button", name="Full screen").click()
        full_screen.check(lab, track="input[type=range]")
        lab.get_by_role("button", name="Full screen").click()
        page.wait_for_function("!document.fullscreenElement")
