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
            status = f"window.{NOTEBOOK}.sessionContext.session.kernel.status".replace(".", "?.")
            page.wait_for_function(f"{status} == 'idle'")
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
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(Path(home, "log").read_text(encoding="utf-8"))
                time.sleep(0.1)
            yield notebook
        finally:
            server.terminate()
            server.wait()


def _listening(port: int) -> bool:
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
