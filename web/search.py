"""A Sphinx extension that quotes only a page's prose, and searches Chinese by pairs of characters.

Sphinx's own way cuts the pages into words but not the query, so it misses most phrases.
"""

import re

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

HAN = r"\u4e00-\u9fff"

# Each formula is in the page twice: once for the eye, and once for screen readers.
QUOTE_PROSE = """
    const htmlToText = Search.htmlToText;
    Search.htmlToText = (html, anchor) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      page.querySelectorAll(".about-page, .languages, .katex-html").forEach((it) => it.remove());
      return htmlToText(page.documentElement.outerHTML, anchor);
    };
"""


class SearchChinese(SearchEnglish):
    lang = "zh"
    js_splitter_code = f"""
        var splitQuery = (query) => {{
          const terms = query.matchAll(/(\\w+)|(?=([{HAN}]{{2}}))|(?<![{HAN}])([{HAN}])/g);
          return [...terms].map((term) => term[1] ?? term[2] ?? term[3]);
        }};
    """

    def split(self, input: str) -> list[str]:
        words = re.findall(rf"\w+|[{HAN}]", input, re.ASCII)
        return words + re.findall(rf"(?=([{HAN}]{{2}}))", input)


def _add_script(app: Sphinx, page: str, *context: object) -> None:
    if page == "search":
        app.add_js_file(None, body=QUOTE_PROSE, type="module")  # which waits for Sphinx's scripts


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _add_script)
    app.add_search_language(SearchChinese)
