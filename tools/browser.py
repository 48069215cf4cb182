"""A real JupyterLab on loopback, driven through Chromium: for the tests and the benchmarks."""

import contextlib
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Page, sync_playwright

from course_utils.exercises import exercise, listing

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
LAUNCHER = ("course_utils", "{}")
STOCK = ("jupyterlab", "--ServerApp.root_dir={}")
QUIET = [
    "--no-browser",
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
NOTEBOOK = "jupyterapp.shell.currentWidget"


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextlib.contextmanager
def jupyterlab(
    browser: Any, folder: Path, command: tuple[str, str] = LAUNCHER
) -> Iterator[Callable[..., Any]]:
    """Serve `folder`, with settings of its own. Yields a function that opens a notebook's page."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)

    @contextlib.contextmanager
    def notebook(name: str = "", **window: Any) -> Iterator[Page]:
        """With no name, the page that the server opens by default."""
        with browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}} | window
        ) as context:
            page = context.new_page()
            page.set_default_timeout(90_000)
            where = name and f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"
            page.goto(f"http://127.0.0.1:{port}/{where}?token={token}")
            wait_for_kernel(page)
            yield page
            page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        settings = Path(home, "JUPYTERLAB_SETTINGS_DIR/@jupyterlab/apputils-extension")
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text(
            '{"fetchNews": "false"}', "utf-8"
        )
        own = [
            "JUPYTERLAB_SETTINGS_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "IPYTHONDIR",
        ]
        env = os.environ | {name: str(Path(home, name)) for name in own} | {"JUPYTER_TOKEN": token}
        start = [sys.executable, "-m", command[0], command[1].format(folder), f"--port={port}"]
        with Path(home, "log").open("wb") as log:
            server = subprocess.Popen([*start, *QUIET], env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 90
            while not listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(Path(home, "log").read_text(encoding="utf-8"))
                time.sleep(0.1)
            yield notebook
        finally:
            server.terminate()
            server.wait()


def wait_for_kernel(page: Page) -> None:
    status = f"window.{NOTEBOOK}.sessionContext.session.kernel.status".replace(".", "?.")
    page.wait_for_function(f"{status} == 'idle'")


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def command(page: Page, name: str, **arguments: Any) -> None:
    """Run one of JupyterLab's commands, and wait for it."""
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def cells_with(pattern: str, lesson: Path) -> list[int]:
    """The numbers of the code cells that match."""
    cells = enumerate(nbformat.read(lesson, as_version=4).cells)
    return [i for i, cell in cells if cell.cell_type == "code" and re.search(pattern, cell.source)]


def scroll_to_cell(page: Page, index: int) -> Any:
    """Bring a cell into view, since JupyterLab draws no others, and return its output."""
    page.evaluate(f"async i => {{ await {NOTEBOOK}.content.scrollToItem(i, 'start') }}", index)
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] .jp-Cell-outputArea')


@contextlib.contextmanager
def changing(element: Any) -> Iterator[None]:
    """After the block, wait until the element has been drawn afresh."""
    old = element.element_handle()
    yield
    element.page.wait_for_function("old => !old.isConnected", arg=old)


def handle_position(track: Any) -> float:
    """How far along its track a slider's handle is, from 0 to 1."""
    box, handle = track.bounding_box(), track.locator(".noUi-handle").bounding_box()
    return (handle["x"] + handle["width"] / 2 - box["x"]) / box["width"]


def drag(track: Any, to: float) -> None:
    """Drag a slider's handle with the mouse, to a position from 0 to 1."""
    track.locator(".noUi-handle").hover()
    box, mouse = track.bounding_box(), track.page.mouse
    mouse.down()
    mouse.move(box["x"] + to * box["width"], box["y"])
    mouse.up()


def write_notebook(path: Path, *sources: str) -> None:
    """A notebook of these cells. One that starts with `#` is Markdown."""
    v4 = nbformat.v4
    cells = [(v4.new_markdown_cell if s.startswith("#") else v4.new_code_cell)(s) for s in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(v4.new_notebook(cells=cells, metadata=kernel), path)


def run_code(page: Page, source: str) -> Any:
    """Put `source` in the first cell and run it. Returns the cell's output."""
    notebook = f"{NOTEBOOK}.content"
    page.evaluate(
        f"s => {{ {notebook}.activeCellIndex = 0; "
        f"{notebook}.activeCell.model.sharedModel.setSource(s) }}",
        source,
    )
    command(page, "notebook:run-cell")
    return scroll_to_cell(page, 0)


def type_code(page: Page, code: str) -> None:
    """Type over all that is in the focused editor. Pasting would miss every stolen shortcut."""
    keyboard = page.keyboard
    keyboard.press("ControlOrMeta+a")
    keyboard.press("Delete")
    for number, line in enumerate(code.split("\n")):
        if number:
            keyboard.press("Enter")
            if page.evaluate("getSelection().anchorNode.textContent"):  # the editor has indented it
                keyboard.press("Shift+Home")
                keyboard.press("Delete")
        keyboard.type(line)


def solved(source: str) -> str:
    """An exercise's cell with the solution in place of the stub. Empty, for any other cell."""
    if not (check := re.search(r'exercise\("(\w+)"\)\.check\((\w+)\)', source)):
        return ""
    solution = listing.source(exercise(check[1]).right, check[2])
    return f"from course_utils.exercises import exercise\n{solution}\n{check[0]}"


def type_number(box: Any, value: object) -> None:
    """Type over what is in a lab's box, and press Enter."""
    box.press("ControlOrMeta+a")
    box.press_sequentially(f"{value}\n")


def centre(element: Any) -> tuple[float, float]:
    """Of an element, in the window, once it has been scrolled into view."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pull(handle: Any, right: float, down: float) -> None:
    """Drag one of a picture's handles with the mouse, by so many pixels."""
    (x, y), mouse = centre(handle), handle.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y + down, steps=3)
    mouse.up()


def swipe(handle: Any, right: float, down: float) -> None:
    """The same with a finger, in a page that was opened with has_touch=True."""
    (x, y), page = centre(handle), handle.page
    session = page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
        finger = {"x": x + share * right, "y": y + share * down}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()
