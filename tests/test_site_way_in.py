"""The site as a way into the course: its front page, its downloads and its spare cells."""

import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from site_fixtures import SITE, needs_site

from tools import browser
from web import ROOT, downloads, driving
from web.driving import run, wait_until_live, write
from web.languages import KNOWN, languages
from web.sentences import SENTENCES, sentences

pytestmark = needs_site
each_language = pytest.mark.parametrize("language", languages(), ids=lambda it: it.code)

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
FIRST = "notebooks/00_start_here.html"


def download(page, folder):
    with page.expect_download() as arriving:
        page.locator("#download").click()
    arriving.value.save_as(path := folder / arriving.value.suggested_filename)
    return nbformat.read(path, as_version=4)


def spare_cell(page):
    return page.locator(".live.spare")


# The front page


@each_language
def test_the_front_page_has_a_live_lab_and_both_routes(visit, language):
    wait_until_live(
        page := visit(language.address("index"), viewport={"width": 390, "height": 800})
    )
    reading = page.locator(".live.lab").get_by_role("status")
    opening = reading.text_content()
    browser.pull(page.locator(".lab-handle"), 40, -30)
    expect(reading).not_to_have_text(opening)
    rows = page.locator("article tbody tr").all()
    links = [row.get_by_role("link").get_attribute("href") for row in rows]
    assert links == [f"notebooks/{path.stem}.html" for path in LESSONS]
    second_route = [it.inner_text().split()[0] for it in rows if it.inner_text().count("●") == 2]
    assert second_route == ["00", "05", "05a", "06", "07", "10"]
    assert page.locator("article table").evaluate(
        "it => it.offsetWidth <= it.parentNode.clientWidth"
    )
    assert page.locator("article a[href*='answers/']").count() == 0  # the sidebar has those


# The wheel and the source


@each_language
def test_the_install_page_gives_the_wheels_address_and_the_source(visit, address, language):
    page = visit(language.address("notebooks/answers/00_steeper_parabola"))
    page.locator(".about-page").get_by_role("link", name="JupyterLab").click()
    page.wait_for_url(address + language.address("install"))
    (wheel,), (source,) = SITE.glob("downloads/*.whl"), SITE.glob("downloads/*.zip")
    command = page.locator("article pre").first
    expect(command).to_contain_text(f'pip install "{address}downloads/{wheel.name}"')
    with page.expect_download() as arriving:
        page.locator("article a[href$='.zip']").click()
    assert Path(arriving.value.path()).read_bytes() == source.read_bytes()


def files_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name.partition("/")[2] for name in opened.namelist()}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Only git knows the project's files.")
def test_the_source_has_every_file_of_the_project_but_the_homework():
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    homework = {name for name in tracked if "homework" in name}
    assert set(tracked) - files_in(*SITE.glob("downloads/*.zip")) == homework != set()


def test_the_source_builds_the_same_wheel_and_a_teachers_own_files_stay_behind(tmp_path):
    (source,), (wheel,) = SITE.glob("downloads/*.zip"), SITE.glob("downloads/*.whl")
    shutil.unpack_archive(source, tmp_path)
    project = tmp_path / source.stem
    for name in [".env", "marks.csv", "notebooks/marks.csv", "my-lessons/00_start_here.ipynb"]:
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text("private", "utf-8")
    downloads.build(tmp_path, project)
    assert files_in(tmp_path / "downloads" / source.name) == files_in(source)
    assert (tmp_path / "downloads" / wheel.name).read_bytes() == wheel.read_bytes()


# A lesson on its own


@pytest.fixture
def empty_kernel(tmp_path, monkeypatch):
    """The name of a kernel in a new environment, which has not even numpy."""
    for name in ["PYTHONPATH", "GRADIENT_COURSE_LANGUAGE"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_CONSTRAINT", (ROOT / "constraints.txt").as_uri())
    monkeypatch.setenv("PIP_COMPILE", "false")  # which would be most of the wait
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "share/jupyter"))
    venv.create(tmp_path / "empty")
    python = shutil.which(
        "python", path=tmp_path / "empty" / Path(sysconfig.get_path("scripts")).name
    )
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*install, "pip", "ipykernel"], check=True)
    register = [python, "-m", "ipykernel", "install", "--name=empty", f"--prefix={tmp_path}"]
    subprocess.run(register, check=True)
    return "empty"


def run_alone(notebook, kernel, folder):
    """All that its cells say."""
    client = NotebookClient(notebook, kernel_name=kernel, resources={"metadata": {"path": folder}})
    client.widget_registry = {}
    outputs = [it for cell in client.execute().cells for it in cell.get("outputs", [])]
    return "\n".join(it.get("text") or it.data.get("text/plain", "") for it in outputs)


def test_a_downloaded_lesson_runs_alone_in_an_empty_environment(visit, empty_kernel, tmp_path):
    said = {}
    for code in ["zh", "en"]:
        (folder := tmp_path / code).mkdir()
        page = visit(KNOWN[code].address("notebooks/01_demean"))
        write(spare_cell(page), "print('mine', X.shape)")
        notebook = download(page, folder)
        page.close()
        assert notebook.cells[0].metadata == {}  # so it is not folded
        said[code] = run_alone(notebook, empty_kernel, folder)
        assert "mine (100, 2)" in said[code] and "missing from font" not in said[code]
        assert os.listdir(folder) == ["01_demean.ipynb"]
    assert sentences("zh")["installed"] in said["zh"] and SENTENCES["installed"] not in said["en"]
    assert "尚未作答" in said["zh"] and "Not attempted yet" in said["en"]

    # Its figures have a Chinese font before anything of the course's has drawn.
    scratch = download(visit("zh/notebooks/05a_regression_from_scratch.html"), tmp_path / "zh")
    assert "font" not in run_alone(scratch, empty_kernel, tmp_path / "zh").lower()


def test_a_page_with_nothing_live_loads_no_python_and_still_gives_the_address(
    visit, address, tmp_path
):
    page, fetched = visit(), []
    page.context.on("request", lambda request: fetched.append(request.url))
    page.goto(address + "zh/notebooks/answers/00_steeper_parabola.html")
    assert f'install --quiet "{address}downloads/' in download(page, tmp_path).cells[0].source
    assert not any(url.endswith("worker.js") for url in fetched)


# Following the page


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_a_spare_cell_and_names_jupyterlab_where_it_means_it(path):
    cells = nbformat.read(path, as_version=4).cells
    (spare,) = [number for number, cell in enumerate(cells) if cell.id.endswith("-spare")]
    assert re.search(r"\*\*Open problem|## The brief", cells[spare - 1].source)
    for language in languages():
        html = (SITE / language.address(f"notebooks/{path.stem}")).read_text("utf-8")
        assert f'"key": "{path.stem}/spare"' in html
    only_there = re.compile(r"\w → \w|[Tt]he kernel|Shift\+Enter|file list|# .*change this")
    passages = re.findall(r"(?s)<details.*?</details>|[^\n]+", "\n".join(it.source for it in cells))
    assert [it for it in passages if only_there.search(it) and "JupyterLab" not in it] == []


def test_a_spare_cell_has_the_lessons_names_and_keeps_its_text_beside_its_output(visit, address):
    page = visit("notebooks/07_stochastic_and_mini_batch.html")
    cell, code = spare_cell(page), "print(run(100, 0.1, 0, 1)[-1].round(), big_X_b.shape)"
    expect(cell).to_contain_text(SENTENCES["spare"])
    run(cell, "import matplotlib.pyplot")
    expect(cell.locator("pre.error")).to_contain_text("matplotlib needs JupyterLab")
    run(cell, code)
    expect(cell.locator(".printed")).to_have_text("[4. 3.] (10000, 2)")
    page.keyboard.type("#")
    expect(cell.locator(".printed")).to_be_empty()
    expect(cell).to_contain_text(SENTENCES["not_run"])
    page.keyboard.press("Backspace")
    page.goto(address + "zh/notebooks/07_stochastic_and_mini_batch.html")
    expect(cell.locator(".cm-content")).to_have_text(code)
    expect(cell.locator(".printed")).to_have_text("[4. 3.] (10000, 2)")
    page.goto(address + FIRST)
    expect(cell.locator(".cm-content")).to_contain_text("# A spare cell")


def test_the_blank_page_knows_nothing_of_the_program_under_it(visit):
    cell = spare_cell(visit("notebooks/04a_pca_from_scratch.html"))
    run(cell, "demean")
    expect(cell.locator("pre.error")).to_contain_text("name 'demean' is not defined")
    run(cell, "import numpy as np\nnp.random.seed(5)\nround(np.random.uniform(0, 100), 1)")
    expect(cell.locator(".printed")).to_have_text("22.2")


# Keeping answers, and serving a room


def test_the_browser_is_asked_once_to_keep_answers_when_there_are_some(visit, address):
    page = visit()
    page.add_init_script("window.asked = 0; navigator.storage.persist = async () => !++asked")
    page.goto(address + FIRST)
    wait_until_live(page)
    expect(page.locator(".about-page")).to_contain_text(SENTENCES["keeping"])
    assert page.evaluate("asked") == 0
    run(spare_cell(page), "1 + 1")
    assert page.evaluate("asked") == 1


def test_the_manuals_command_serves_a_room_from_a_machine_that_calls_js_plain_text(
    chromium, tmp_path
):
    manual = (ROOT / "docs/site.md").read_text("utf-8")
    command = re.search(r"(?m)^python (-m http\.server [^#\n]*)", manual)[1].split()
    (tmp_path / "site").symlink_to(SITE)
    (tmp_path / "sitecustomize.py").write_text(  # as some programs leave Windows's registry
        "import mimetypes\nmimetypes.add_type('text/plain', '.js')", "utf-8"
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [sys.executable, *command, "--bind=127.0.0.1", str(port)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    try:
        while server.poll() is None and not browser.listening(port):
            time.sleep(0.1)
        with chromium.new_page() as page:
            page.set_default_timeout(60_000)
            page.add_init_script("delete Navigator.prototype.storage")  # as at any http:// address
            with page.expect_response("**/worker.js") as worker:
                page.goto(f"http://127.0.0.1:{port}/{FIRST}")
            assert worker.value.headers["content-type"] == "text/plain"
            wait_until_live(page)
            driving.type_setting(lab := page.locator(".live.lab").last, "iterations", 3)
            expect(lab.get_by_role("status")).to_contain_text("3 steps")
            run(spare_cell(page), "1 + 1")
            assert spare_cell(page).locator(".error:not(:empty)").count() == 0
    finally:
        server.terminate()
        server.wait()
