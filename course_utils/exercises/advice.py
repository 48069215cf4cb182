"""What a beginner's error usually means."""

import dis
import inspect
import re
from numbers import Number
from typing import Any

import numpy as np

from ..locale import _

ENDLESS = _(
    "Your code was still running after three seconds, so it was stopped. "
    "What is meant to end this loop, or to yield from it? If it has a counter, does that go up? "
    "If it only takes very many steps, take fewer."
)
# Errors in how a line is written, which no other data would mend.
WRITING = {
    r"name '[mB]' is not": _("The formula's letter is not defined yet. Count the rows with len()."),
    r"name 'direction' is not": _("Import it first: from course_utils.pca import direction"),
    r"name '(mean|sqrt|exp|log|dot|outer|zeros|ones|array|sign|var|std|linalg)' is not": (
        _("That name belongs to numpy, so write np. in front of it.")
    ),
    r"name '\w+' is not": (
        _(
            "Python does not know that name. Check its spelling. If it comes from a cell above, "
            "run that cell: a restart forgets everything."
        )
    ),
    r"^gradient\(\) (takes|got)": _(
        "This `gradient` already knows the data. Give it only the point."
    ),
    r"^df\(\) (takes|missing)": _("`df` needs the direction and the data: df(w, X)."),
    r"operand.*'\w*(function|method)'|(function|method)' object (has no|is not)": (
        _("You used a function as if it were its result. Call it, with brackets, as in X.mean().")
    ),
    r"'(numpy\.\w+|int|float)' object is not callable": (
        _(
            "Brackets follow a number or an array, which Python cannot call. If you meant one of "
            "numpy's functions, put np. in front: a variable may have the same name. If you meant "
            "to multiply, write the operator, as in X.T @ (...) or 2 * (...)."
        )
    ),
    r"bitwise_xor|for \^": _("In Python, a power is written **, not ^."),
    r"'float' object cannot be interpreted as an integer": (
        _(
            "A whole number is needed here, and Python counts even 1e4 as a float. "
            "For a loop, write range(int(n_iters)), or use `while`."
        )
    ),
    r"takes \d+ positional argument": (
        _(
            "A function was given more arguments than it takes. Keep those in the exercise's "
            "`def` line, and remember that a method's first is `self`."
        )
    ),
}
MISFITS = {
    r"^matmul|not aligned": (
        _(
            "The two sides of a product do not fit: the left needs as many columns as the right "
            "has rows. Print both shapes. Are they in the wrong order, is it one that needs .T, or "
            "does a vector lack an entry for each column of its table?"
        )
    ),
    r"could not be broadcast": (
        _(
            "Two shapes do not match, and the check passes tables of several sizes. *, /, + and - "
            "work entry by entry. If you meant to multiply tables, the matrix product is @."
        )
    ),
}


def about(error: object, meanings: dict[str, str] = WRITING | MISFITS) -> str:
    """What the error means, if it is one of those known."""
    for pattern, meaning in meanings.items():
        if re.search(pattern, str(error)):
            return meaning
    return ""


def about_borrowing(answer: Any) -> str:
    """If a function, or a class's method, reads one of the notebook's numbers or arrays."""
    parts = vars(answer).values() if inspect.isclass(answer) else [answer]
    for function in filter(inspect.isfunction, parts):
        codes = [function.__code__]
        for code in codes:  # which grows, by the comprehensions and functions inside
            codes.extend(filter(inspect.iscode, code.co_consts))
            for op in dis.get_instructions(code):
                value = function.__globals__.get(op.argval) if op.opname == "LOAD_GLOBAL" else None
                if isinstance(value, Number | np.ndarray):
                    return _(
                        "Your code reads `{name}` from the notebook, but the check passes it other "
                        "data. Work everything out from the function's own arguments.",
                        name=op.argval,
                    )
    return ""
