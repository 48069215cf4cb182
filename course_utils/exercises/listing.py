"""A function or a class as a learner would type it."""

import ast
import inspect
import re
import textwrap
from typing import Any

from ..locale import _

COMMENT = re.compile(r"(?<=  # ).*")


def source(definition: Any, name: str = "") -> str:
    """Its code without type annotations, and under `name` if one is given."""
    code = textwrap.dedent(inspect.getsource(definition)).rstrip()
    hints = set()
    for node in ast.walk(ast.parse(code)):
        if hint := getattr(node, "annotation", None) or getattr(node, "returns", None):
            hints.add(ast.get_source_segment(code, hint) or "")
    for hint in sorted(hints, key=len, reverse=True):  # "Array | None" before "Array"
        code = code.replace(f" -> {hint}:", ":").replace(f": {hint} = ", "=")
        code = code.replace(f": {hint},", ",").replace(f": {hint})", ")")
        code = code.replace(f": {hint}\n", "\n")
    code = re.sub(r"\(\n +(.*)\n *\):", r"(\1):", code)  # without its types, a def fits one line
    if name:
        code = code.replace(f" {definition.__name__}", f" {name}", 1)
    return COMMENT.sub(lambda comment: _(comment[0]), code)
