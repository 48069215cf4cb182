"""What the site's tests share: the built site, a server for it, and a browser."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools import browser
from web import driving

expect.set_options(timeout=60_000)

SITE = Path(os.environ.get("SITE", "site")).resolve()
needs_site = pytest.mark.skipif("SITE" not in os.environ, reason="`make test-site` runs these.")


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def address():
    with driving.serving(SITE) as address:
        yield address


@pytest.fixture
def visit(chromium, address):
    """Opens a page in a fresh browser. No request may leave the site or fail, nor a script."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith((address, "blob:", "data:")):
            faults.append(request.url)

    def visit(name=None, **options):
        contexts.append(context := chromium.new_context(**options))
        context.set_default_timeout(60_000)
        context.on("request", note_request)
        context.on("response", lambda it: it.status >= 400 and faults.append(it.url))
        context.on("weberror", lambda it: faults.append(str(it.error)))
        page = context.new_page()
        if name:
            page.goto(address + name)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
