"""Every lesson and summary, printed to PDF. `make test-site` runs these."""

import io
import re
import unicodedata

import pytest
from pypdf import PdfReader
from site_fixtures import needs_site

from web.languages import languages

pytestmark = needs_site

PAGES = [language.address(name) for language in languages() for name in language.pages()]
LESSONS = [page for page in PAGES if re.search(r"notebooks/\d", page)]
SUMMARIES = [page for page in PAGES if "summary-" in page]
OFF_THE_TEXT = "a.skip-to-content, .back-to-top, .lab-full-screen"
RADICALS = "\u2e80-\u2eff"  # a PDF may give one of these for the character of the same shape


def letters(text):
    """A PDF keeps neither spaces nor the same code for each Chinese character."""
    return re.sub(rf"[^\w{RADICALS}]", "", unicodedata.normalize("NFKC", text))


def printed(page, paper="A4"):
    page.evaluate("document.fonts.ready")
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "1cm")  # Chrome's own default
    return PdfReader(io.BytesIO(page.pdf(format=paper, margin=margin))).pages


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_prints_its_text_and_pictures_and_nothing_over_them(visit, address, name):
    page = visit()
    page.context.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.goto(address + name)
    sheets = printed(page)
    text = letters("".join(sheet.extract_text() for sheet in sheets))
    for button in page.locator(OFF_THE_TEXT).all():
        assert letters(button.text_content()) not in text
    page.emulate_media(media="print")
    assert (
        page.evaluate(
            "[...document.querySelectorAll('body *')].filter(it => it.checkVisibility()"
            " && getComputedStyle(it).position == 'fixed').map(it => it.className)"
        )
        == []
    )
    for heading in page.locator("article :is(h1, h2):not(:has(.katex))").all_inner_texts():
        assert re.search("".join(f"[{letter}{RADICALS}]" for letter in letters(heading)), text)
    # A PDF holds the same picture only once.
    pictures = {image.get_attribute("src") for image in page.locator("article img:visible").all()}
    assert sum(len(sheet.images) for sheet in sheets) >= len(pictures)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("name", SUMMARIES)
def test_a_summary_is_one_page(visit, name, paper):
    (sheet,) = printed(visit(name), paper)
    assert "n_iters" in sheet.extract_text()
