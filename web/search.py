"""A Sphinx extension that searches Chinese by pairs of characters.

Sphinx's own way cuts the pages into words but not the query, so it misses most phrases.
"""

import re

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

HAN = r"\u4e00-\u9fff"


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


def setup(app: Sphinx) -> None:
    app.add_search_language(SearchChinese)
