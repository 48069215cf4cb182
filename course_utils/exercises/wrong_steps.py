"""The ways to take steps wrongly. The generators, the loops and the class all share them."""

from collections.abc import Callable, Iterator

import numpy as np

from .._arrays import Array
from ..locale import _
from ..optimize import Gradient
from ..pca import direction
from .mistakes import fixed, scaled
from .solutions import ascent_steps, descent_steps

Steps = Callable[[Gradient, Array, float], Iterator[Array]]


def _either_way(right: Steps) -> dict[str, tuple[Steps, ...]]:
    """The slips that an ascent and a descent share."""

    def stale(begin: Gradient) -> Steps:
        return lambda gradient, start, eta: right(lambda at: gradient(begin(start)), start, eta)

    return {
        _("You step the wrong way. Ascent adds the gradient, and descent subtracts it."): (
            scaled(right, "eta", -1),
        ),
        _("Each step is half as long as it should be. The gradient holds a 2."): (
            scaled(right, "eta", 0.5),
        ),
        _("Each step is twice as long as it should be. The gradient holds one 2, and no more."): (
            scaled(right, "eta", 2),
        ),
        _("You left eta out: the step is eta times the gradient."): (fixed(right, "eta", 1),),
        _("You use an eta of your own. Use the one that is passed in."): (
            fixed(right, "eta", 0.1),
            fixed(right, "eta", 0.01),
            fixed(right, "eta", 0.001),
        ),
        _("The start comes back unmoved. Is each new point stored in the variable you hand out?"): (
            scaled(right, "eta", 0),
        ),
        _("You use the start's gradient for every step. Take it anew, inside the loop."): (
            stale(np.copy),
            stale(direction),
        ),
    }


def _ascent(at_start: Gradient, after_step: Gradient) -> Steps:
    def steps(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
        w = at_start(start)
        while True:
            yield w
            w = after_step(w + eta * gradient(w))

    return steps


def _one_by_one(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
    theta = start.copy()
    while True:
        yield theta.copy()
        for j in range(len(theta)):
            theta[j] -= eta * gradient(theta)[j]


# With no renormalising after a step, whether or not the start had it.
DRIFTING = (_ascent(np.copy, np.copy), _ascent(direction, np.copy))

WRONG_ASCENTS = _either_way(ascent_steps) | {
    _("The length of your w drifts away from 1. Renormalise it after every step."): DRIFTING,
    _("You step from a start whose length is not 1. Renormalise it too, before the loop."): (
        _ascent(np.copy, direction),
    ),
}
WRONG_DESCENTS = _either_way(descent_steps) | {
    _(
        "You update one parameter before you take the next one's partial derivative. Take the "
        "whole gradient at the old theta first, and then move all the parameters together."
    ): (_one_by_one,),
    _("You renormalise, as PCA must. Here theta may have any length."): (
        scaled(_ascent(np.copy, direction), "eta", -1),
    ),
}
