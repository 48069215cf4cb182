"""Sphinx's settings. edition.py adds the folders."""

import os
from typing import Any

from sphinx.application import Sphinx

from web.languages import KNOWN, languages
from web.sentences import sentences

_language = KNOWN[os.environ["GRADIENT_COURSE_LANGUAGE"]]
_words = sentences(_language.code)

project = html_title = _words["title"]
language = _language.locale
extensions = [
    "myst_nb",
    "sphinx_copybutton",
    "sphinx.ext.githubpages",
    "web.formulas",
    "web.search",
]

html_theme = "furo"
# The search's shortcut is "/", which it would take from the editors too.
html_theme_options = {"top_of_page_buttons": [], "enable_search_shortcuts": False}
html_copy_source = html_show_copyright = html_use_index = False
pygments_dark_style = "github-dark"
html_search_language = _language.code
html_math_renderer = "katex"
copybutton_selector = ":not(.output) > div.highlight > pre"

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_code_prompt_show = _words["show_code"]
nb_code_prompt_hide = _words["hide_code"]


def _add_to_page(app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
    """The site's styles, and a link to this page in each other language."""
    top = context["content_root"] + ("../" if _language.folder else "")
    context["metatags"] = context.get("metatags", "") + (
        f'<link rel="stylesheet" href="{top}{app.config.runtime}/page.css">'
        '<link rel="icon" href="data:,">'  # or a browser would look for one outside the sub-path
    )
    links = [
        f'<a lang="{it.code}" href="{top}{it.address(page)}">{it.name}</a>'
        for it in languages()
        if it != _language
    ]
    if "body" in context:
        context["body"] = f'<nav class="languages">{" ".join(links)}</nav>{context["body"]}'


def setup(app: Sphinx) -> None:
    app.add_config_value("runtime", "", "html")
    app.connect("html-page-context", _add_to_page)
