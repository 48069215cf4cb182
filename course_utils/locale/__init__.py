"""The language that the helper speaks. Each folder here holds one language's catalogues.

GRADIENT_COURSE_LANGUAGE chooses it. Without that, a marker file in the notebook's folder does, so
that lessons in two languages can share a server. Without either, it is English.
"""

import gettext
import os
from pathlib import Path

HERE = Path(__file__).parent
ENGLISH = "en"
LANGUAGES = [ENGLISH, "zh"]
MARKER = ".gradient-course-language"


def chosen_language() -> str:
    if language := os.environ.get("GRADIENT_COURSE_LANGUAGE"):
        return language
    for marker in [Path(MARKER), Path("..", MARKER)]:  # the worked answers are one folder down
        if os.path.exists(marker):
            return marker.read_text(encoding="utf-8").strip()
    return ENGLISH


def speak(language: str) -> None:
    """Use this language from now on. A module's constants keep the one that they were made in."""
    global _catalogue
    if language not in LANGUAGES:
        raise ValueError(f"The course has no language {language!r}. It has: {LANGUAGES}.")
    if language == ENGLISH:
        _catalogue = gettext.NullTranslations()
    else:
        _catalogue = gettext.translation("helper", HERE, [language])


def _(sentence: str, /, **values: object) -> str:
    """The sentence in the learner's language, with any `values` in its {placeholders}."""
    translated = _catalogue.gettext(sentence)
    return translated.format(**values) if values else translated


_catalogue: gettext.NullTranslations
speak(chosen_language())
