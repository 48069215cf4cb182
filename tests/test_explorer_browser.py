"""Lesson 09's explorer in a plain JupyterLab, used through Chromium as a learner uses it."""

import json
import os
import re
import time

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tools import browser

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="There is no chromium on PATH."
)
expect.set_options(timeout=60_000)
OPENING = "from course_utils.labs.explorer import Explorer\n\nexplorer = Explorer()\nexplorer"
OPENS_UPLOADS = """async () => {
    const id = "@jupyterlab/filebrowser-extension:browser"
    const settings = await jupyterapp.serviceManager.settings.fetch(id)
    return "autoOpenUploads" in settings.schema.properties
}"""


def measurements(rows, names=("a", "b", "c")):
    values = np.random.default_rng(rows).normal(size=(rows, len(names)))
    values[:, -1] += values[:, 0]
    return pd.DataFrame(values.round(4), columns=names)


class Lab:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        browser.command(page, "notebook:run-all-cells")
        self.area = browser.scroll_to_cell(page, 0)
        self.reading = self.area.locator("p.mathjax_ignore")
        self.notes = self.area.locator(".explorer-notes")
        self.refusal = self.area.get_by_role("alert")
        self.names = self.area.locator(".explorer-preview .names td")
        expect(self.reading).to_contain_text("diabetes.csv")

    def control(self, label):
        return self.area.get_by_label(label, exact=True)

    def type(self, label, text):
        self.control(label).fill(str(text))
        self.control(label).press("Enter")

    def pick(self, name):
        self.area.get_by_role("button", name="Read again").click()
        self.control("file").get_by_role("option", name=name, exact=True).click()

    def upload(self, file, overwrite=False):
        """With JupyterLab's own button, above its list of files. Then pick it in the lab."""
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Upload Files").click()
        chooser.value.set_files(file)
        if overwrite:
            self.page.get_by_role("dialog").get_by_role("button", name="Overwrite").click()
        arrived, deadline = self.folder / file.name, time.monotonic() + 60
        while not arrived.exists() or arrived.read_bytes() != file.read_bytes():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(100)
        if self.page.evaluate(OPENS_UPLOADS):  # in a tab, or it complains that it cannot
            if file.read_bytes().isascii():
                close = self.page.get_by_title(f"Close {file.name}")
            else:
                close = self.page.get_by_role("dialog").get_by_role("button", name="Close")
            close.click()
        self.pick(file.name)

    def cells(self):
        return self.page.evaluate(f"{browser.NOTEBOOK}.content.widgets.length")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("我的 课程")


@pytest.fixture(scope="module")
def notebook(folder):
    with (
        browser.chromium() as chromium,
        browser.jupyterlab(chromium, folder, browser.STOCK) as notebook,
    ):
        yield notebook


@pytest.fixture
def lab(notebook, folder):
    for file in folder.glob("*.csv"):
        file.unlink()
    cells = [nbformat.v4.new_code_cell(OPENING), nbformat.v4.new_code_cell("")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "mine.ipynb")
    with notebook("mine.ipynb", viewport={"width": 1280, "height": 720}) as page:
        yield Lab(page, folder)


def test_a_reopened_notebook_shows_the_last_result(lab, notebook, folder, tmp_path):
    picture = lab.area.locator(".jp-RenderedImage img").last
    of_the_sample = picture.get_attribute("src")
    measurements(40).to_csv(tmp_path / "mine.csv", index=False)
    lab.upload(tmp_path / "mine.csv")
    lab.control("target").get_by_role("option", name="b", exact=True).click()
    expect(lab.reading).to_contain_text("mine.csv, with the target b.")
    reading, last = lab.reading.text_content(), picture.get_attribute("src")
    assert last != of_the_sample
    browser.command(lab.page, "docmanager:save")
    outputs = json.loads((folder / "mine.ipynb").read_bytes())["cells"][0]["outputs"]
    assert "diabetes" not in json.dumps(outputs)

    (folder / "mine.ipynb").rename(folder / "next day.ipynb")  # so that it gets a new kernel
    with notebook("next day.ipynb") as page:
        area = browser.scroll_to_cell(page, 0)
        expect(area).to_contain_text(reading)
        expect(area.locator(".jp-RenderedImage img").last).to_have_attribute("src", last)


def test_every_request_reads_afresh(lab, folder, tmp_path):
    elsewhere, uploaded = tmp_path / "b.csv", tmp_path / "a.csv"
    measurements(20).to_csv(uploaded, index=False)
    lab.upload(uploaded)
    expect(lab.notes).to_contain_text("Rows: 20.")
    for rows in (30, 31):
        measurements(rows).to_csv(elsewhere, index=False)
        lab.type("or a path", elsewhere)
        expect(lab.notes).to_contain_text(f"Rows: {rows}.")
        expect(lab.control("or a path")).to_have_value("")
    for rows in (24, 28):  # the second time, the file is already the chosen one
        measurements(rows).to_csv(uploaded, index=False)
        lab.upload(uploaded, overwrite=True)
        expect(lab.reading).to_contain_text(f"Fitted on {rows * 3 // 4} rows")
    measurements(40).to_csv(folder / "a.csv", index=False)
    lab.area.get_by_role("button", name="Read again").click()
    expect(lab.notes).to_contain_text("Rows: 40.")


def test_settings_are_on_the_screen_and_belong_to_one_file(lab, folder):
    rows = "".join(f"{i % 7 + 1},{i}00;{i * i % 11};{i}0\n" for i in range(1, 10))
    (folder / "first.csv").write_bytes(f"1;2;3\nα;β;γ\n{rows}".encode("cp1253"))
    (folder / "second.csv").write_text("x,y\n" + "8.644,1\n7.125,3\n9.375,4\n" * 4, "utf-8")
    lab.pick("first.csv")
    expect(lab.refusal).to_contain_text("header=2")
    lab.type("header", 2)
    expect(lab.refusal).to_contain_text('set decimal="." or decimal=","')
    lab.control("decimal").select_option(label="comma: 1,5")
    lab.control("sep").select_option(label="semicolon ;")
    lab.type("encoding", "cp1253")
    expect(lab.names).to_have_text(["α", "β", "γ"])
    expect(lab.area.locator(".left-out td")).to_have_text(["1", "2", "3"])

    lab.pick("second.csv")
    expect(lab.area.locator(".data td").first).to_have_text("8.644")
    for label, blank in [("header", ""), ("encoding", ""), ("decimal", re.compile("work"))]:
        expect(lab.control(label)).to_have_value(blank)


def test_a_question_takes_one_move_and_no_note_is_hidden(lab, folder):
    table = measurements(40).assign(**{f"price {j}": "$5" for j in range(12)})
    (folder / "class.csv").write_text(table.to_csv(index=False) + "Total,1,2\n", "utf-8")
    lab.pick("class.csv")
    expect(lab.refusal).to_contain_text("last=41")
    lab.control("last").click()
    lab.page.keyboard.type("41\n")
    expect(lab.area.locator(".left-out")).to_have_text("42Total12")
    expect(lab.notes).to_contain_text("'price 11' was read as numbers")
    assert lab.notes.evaluate("notes => notes.scrollHeight <= notes.clientHeight")


def test_keys_stay_in_the_lists(lab):
    for label in ("file", "target", "features", "decimal"):
        lab.control(label).focus()
        lab.page.keyboard.press("x")
        lab.page.keyboard.press("Control+a")
    assert lab.cells() == 2
    assert lab.page.locator(".jp-Cell.jp-mod-multiSelected").count() == 0

    lab.control("features").get_by_role("option", name="bmi").click()
    expect(lab.area).to_contain_text("features = ['bmi']")
    lab.page.keyboard.press("ArrowDown")
    expect(lab.area).to_contain_text("features = ['bp']")
    lab.page.keyboard.press("Control+a")
    expect(lab.reading).to_contain_text("R² = 0.36")


def test_long_names_can_be_told_apart(lab, folder):
    stem = "How satisfied were you, all things considered, with the service at our branch in "
    measurements(30, [stem + "Oslo", stem + "Lima", stem + "Pune"]).to_csv(folder / "survey.csv")
    lab.pick("survey.csv")
    expect(lab.reading).to_contain_text("Pune")
    for label in ("features", "target"):
        options = lab.control(label).get_by_role("option").all()
        assert len(options) == 4
        right = lab.control(label).evaluate("list => list.getBoundingClientRect().right")
        for option in options:
            assert option.evaluate("option => option.scrollWidth <= option.clientWidth")
            assert option.evaluate("option => option.getBoundingClientRect().right") <= right


def test_a_refusal_is_in_view_with_no_blank_picture(lab, folder):
    lab.control("features").get_by_role("option", name="progression").click()
    expect(lab.refusal).to_contain_text("at least one feature")
    expect(lab.refusal).to_be_in_viewport(ratio=1)
    expect(lab.area.locator("img")).to_have_count(0)
    (folder / "empty.csv").touch()
    lab.pick("empty.csv")
    expect(lab.refusal).to_have_text("empty.csv: The file is empty.")
    expect(lab.refusal).to_be_in_viewport(ratio=1)


def test_an_id_is_left_out_and_the_code_runs_as_pasted(lab, tmp_path):
    table = measurements(60).assign(remarks=np.nan)
    table.insert(0, "PassengerId", range(1, 61))
    table.to_csv(tmp_path / "ship.csv", index=False)
    lab.upload(tmp_path / "ship.csv")
    expect(lab.notes).to_contain_text("so not a feature at first: PassengerId.")
    expect(lab.area).to_contain_text("features = ['a', 'b']")
    kept, score = re.search(r"keeps (\S+) .* R² = (\S+)", lab.reading.text_content()).groups()
    code = lab.area.locator("pre").last.inner_text()

    output = browser.scroll_to_cell(lab.page, 1)
    lab.page.locator(".jp-Cell .cm-content").last.click()
    lab.page.keyboard.insert_text(code)
    lab.page.keyboard.press("Control+Enter")
    expect(output).to_contain_text(f"variance kept: {kept} held-out R²: {score}")


def test_a_large_upload_arrives(lab, tmp_path):
    big = tmp_path / "big.csv"  # 12 MB, which is more than a widget's message may hold
    big.write_text("a,b\n" + "1.000001,2.000001\n3.5,4\n" * 500_000, "utf-8")
    lab.upload(big)
    expect(lab.notes).to_contain_text("Rows: 1,000,000.")


def test_names_stay_text(lab, tmp_path):
    rows = "".join(f"{i},5;{i * i % 7};{3 * i}\n" for i in range(30))
    (tmp_path / "表.csv").write_bytes(f"调查\n<b>身高</b>;体重;$x$ <b>y\n{rows}".encode("gbk"))
    lab.upload(tmp_path / "表.csv")
    expect(lab.reading).to_contain_text("表.csv, with the target $x$ <b>y.")
    expect(lab.reading).to_contain_text("R² = 1.00")
    expect(lab.names).to_have_text(["<b>身高</b>", "体重", "$x$ <b>y"])
    # Once mathematics further down has been set, any in the lab would have been too.
    output = browser.scroll_to_cell(lab.page, 1)
    lab.page.locator(".jp-Cell .cm-content").last.click()
    lab.page.keyboard.insert_text("from IPython.display import Math; Math('x')")
    lab.page.keyboard.press("Control+Enter")
    expect(output.locator("mjx-container")).to_have_count(1)
    expect(lab.reading).to_contain_text("$x$")
    assert lab.area.locator("b, mjx-container").count() == 0
