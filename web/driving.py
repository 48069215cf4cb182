"""The built site on loopback, under a sub-path: for the tests and the benchmark."""

import contextlib
import functools
import gzip
import threading
from collections.abc import Iterable, Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Locator, Page

from tools import browser

SUB_PATH = "/some/one's%20course/"


class Handler(SimpleHTTPRequestHandler):
    """Like the plainest of hosts, it has no type for WebAssembly, and the wrong one for .js."""

    extensions_map = {".wasm": "application/octet-stream", ".js": "text/plain"}

    def translate_path(self, path: str) -> str:
        if not path.startswith(SUB_PATH):
            return ""  # which is not found
        return super().translate_path("/" + path.removeprefix(SUB_PATH))

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def serving(site: Path) -> Iterator[str]:
    """Yields the site's address."""
    handler = functools.partial(Handler, directory=str(site))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def file_at(site: Path, address: str, url: str) -> Path:
    return site / unquote(urlsplit(url.removeprefix(address)).path)


def compressed_size(site: Path, address: str, urls: Iterable[str]) -> int:
    """In bytes, from a host that uses gzip."""
    files = [file_at(site, address, url) for url in urls if url.startswith(address)]
    return sum(len(gzip.compress(file.read_bytes(), compresslevel=6)) for file in files)


def wait_until_live(page: Page) -> None:
    page.wait_for_function(
        "document.querySelector('.live') && !document.querySelector('.live .status:not(:empty)')"
    )


def cell(page: Page, cell_id: str) -> Locator:
    return page.locator(f'.cell:has([data-cell="{cell_id}"])')


def write(cell: Locator, code: str) -> None:
    """Replace all that is in its editor, key by key."""
    cell.locator(".cm-content").focus()
    browser.type_code(cell.page, code)


def run(cell: Locator, code: str) -> None:
    write(cell, code)
    cell.page.keyboard.press("Shift+Enter")
    wait_for_answer(cell)


def type_setting(lab: Locator, name: str, value: object) -> None:
    box = lab.get_by_role("textbox", name=name.replace("_", " "), exact=True)
    browser.type_number(box, value)
    wait_for_answer(lab)


def wait_for_answer(cell: Locator) -> None:
    cell.locator("[data-busy]").first.wait_for(state="detached")
