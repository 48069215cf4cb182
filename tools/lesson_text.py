"""What a learner reads in a notebook: paragraphs, comments and displayed strings.

Each function passes every such message through `translate`, and puts the result in its place.
"""

import ast
import contextlib
import copy
import io
import re
import tokenize
from collections.abc import Callable, Iterator

import nbformat
from matplotlib.colors import is_color_like

Translate = Callable[[str], str]

SUMMARY = "**小结**"  # the English lessons' recap in Chinese, which a translation has no need of
FOLD = re.compile(r"(<details[^>]*><summary>)(.*)(</summary>)")
NOT_PROSE = re.compile(r"\$\$.*?\$\$|```.*?```|</?details>", re.DOTALL)
FORMULA_WORDS = re.compile(r"(?<=\\text\{)[^}]*")
PLACEHOLDER = re.compile(r"\{[^{}]*\}")
WORD = re.compile(r"[A-Za-z]{2}")

# Strings that a program reads, and a learner does not.
TAKE_NAMES = {"exercise", "progress", "axis", "simplefilter", "yscale", "xscale", "get"}
SETTINGS = {"aspect", "cmap", "ha", "va", "loc", "solid_capstyle", "svd_solver", "textcoords"}
SETTINGS |= {"xscale", "yscale", "layout", "location", "xycoords", "learning_rate", "solver"}


def translate_notebook(
    english: nbformat.NotebookNode, translate: Translate
) -> nbformat.NotebookNode:
    notebook = copy.deepcopy(english)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            with contextlib.suppress(SyntaxError):  # a cell with a %magic stays as it is
                cell.source = _comments(_strings(cell.source, translate), translate)
        else:
            paragraphs = [p for p in cell.source.split("\n\n") if not p.startswith(SUMMARY)]
            cell.source = "\n\n".join(_paragraph(p, translate) for p in paragraphs)
    return notebook


def _paragraph(text: str, translate: Translate) -> str:
    if fold := FOLD.fullmatch(text):
        return fold[1] + translate(fold[2]) + fold[3]
    if WORD.search(NOT_PROSE.sub("", text)):
        return translate(text)
    return FORMULA_WORDS.sub(lambda words: translate(words[0]), text)


def _comments(code: str, translate: Translate) -> str:
    lines = code.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and WORD.search(token.string):
            row, column = token.start
            english = token.string.lstrip("#").strip()
            comment = token.string.replace(english, translate(english))
            lines[row - 1] = lines[row - 1][:column] + comment
    return "\n".join(lines)


def _strings(code: str, translate: Translate) -> str:
    data = code.encode()  # ast counts columns in bytes
    line_starts = [0, *(line_break.end() for line_break in re.finditer(b"\n", data))]
    pieces, done = [], 0
    for node in sorted(displayed_strings(ast.parse(code)), key=lambda n: (n.lineno, n.col_offset)):
        start = line_starts[node.lineno - 1] + node.col_offset
        if (text := translate(_template(node))) == _template(node):
            continue
        text = text.replace("\\", "\\\\").replace('"', '\\"')
        quotes = '"""' if data.startswith(b'"""', start) else '"'
        prefix = "f" if isinstance(node, ast.JoinedStr) else ""
        pieces += [data[done:start].decode(), prefix, quotes, text.replace("\n", "\\n"), quotes]
        done = line_starts[node.end_lineno - 1] + node.end_col_offset
    return "".join([*pieces, data[done:].decode()])


def displayed_strings(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            text = _template(node)
            if WORD.search(PLACEHOLDER.sub("", text)) and not is_color_like(text):
                yield node
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)) if name in TAKE_NAMES:
            pass
        case ast.keyword(arg=name) if name in SETTINGS:
            pass
        case ast.Dict(keys=[ast.Constant("xlabel" | "xytext"), *_]):  # matplotlib's keywords
            for key, value in zip(node.keys, node.values, strict=True):
                yield from displayed_strings(ast.keyword(key.value, value))
        case _:
            for child in ast.iter_child_nodes(node):
                yield from displayed_strings(child)


def _template(node: ast.expr) -> str:
    """A string's text, with an f-string's {expressions} written out."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(_template(part) for part in node.values)
    conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
    spec = f":{_template(node.format_spec)}" if node.format_spec else ""
    return f"{{{ast.unparse(node.value)}{conversion}{spec}}}"
