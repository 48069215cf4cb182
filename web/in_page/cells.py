"""What the build keeps of each cell, and how a cell is run."""

import ast
import contextlib
import inspect
import linecache
import pickle
from dataclasses import dataclass
from typing import Any

from course_utils.scene.layout import Scene
from course_utils.scene.model import Model


@dataclass
class LabRecord:
    """The lab that `function` made, with matplotlib, when the site was built."""

    module: str
    function: str
    signature: inspect.Signature
    model: type[Model]
    arguments: dict[str, Any]
    editable: bool
    scene: Scene
    labels: dict[str, str]  # of its sliders


@dataclass
class Step:
    """A code cell. `values` are the numbers and arrays that it changed, pickled."""

    cell: str
    source: str
    values: dict[str, bytes]
    new_names: set[str]
    live: bool = False
    lab: LabRecord | None = None

    def set_values(self, namespace: dict[str, Any]) -> None:
        namespace.update({name: pickle.loads(value) for name, value in self.values.items()})

    def define(self, namespace: dict[str, Any]) -> None:
        """Make its imports, functions and classes, but for those that need more than numpy."""
        statements: list[ast.stmt] = []
        for node in ast.parse(self.source).body:
            if isinstance(node, ast.ImportFrom):
                statements += [ast.ImportFrom(node.module, [name], 0) for name in node.names]
            elif isinstance(node, ast.Import | ast.FunctionDef | ast.ClassDef):
                statements.append(node)
        filename = _remember(self.source, self.cell)
        for statement in statements:
            module = ast.fix_missing_locations(ast.Module([statement], []))
            with contextlib.suppress(ImportError, NameError):
                exec(compile(module, filename, "exec"), namespace)


def execute(source: str, cell: str, namespace: dict[str, Any]) -> object:
    """Run a cell as a notebook does, and return the value of its last line."""
    filename = _remember(source, cell)
    tree = ast.parse(source, filename)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if tree.body and isinstance(ending := tree.body[-1], ast.Expr):
        last, tree.body = ending.value, tree.body[:-1]
    exec(compile(tree, filename, "exec"), namespace)
    return eval(compile(ast.Expression(last), filename, "eval"), namespace)


def _remember(source: str, cell: str) -> str:
    """A name for the cell, under which an error can quote its lines."""
    filename = f"<cell {cell}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return filename
