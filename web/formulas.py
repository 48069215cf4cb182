"""A Sphinx extension that sets formulas with KaTeX at build time, so that they need no script."""

import functools
import json
import subprocess

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from . import WEB


@functools.cache
def _katex() -> subprocess.Popen[str]:
    """It answers each line with a line, and ends when we do."""
    command = ["node", str(WEB / "scripts/formulas.js")]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )


def _visit(translator: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    katex = _katex()
    assert katex.stdin and katex.stdout
    request = [node.astext(), isinstance(node, nodes.math_block)]
    print(json.dumps(request), file=katex.stdin, flush=True)
    if not (answer := katex.stdout.readline()):
        raise ValueError(f"KaTeX cannot set this formula: {node.astext()}")
    translator.body.append(json.loads(answer))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (_visit, None), (_visit, None))
