"""Conjugate descent: the best step and the best momentum each time, as in lesson 11."""

import numpy as np

from .._arrays import Array


def best_steps(H: Array, b: Array, flat: float) -> tuple[Array, float]:
    """Descend from zero until the gradient, H @ theta - b, has vanished.

    Returns theta and the least curvature along any heading, which is how narrow the valley was.
    A curvature below `flat` ends the descent: that heading may be all rounding error.
    """
    headings, effects = np.empty_like(H), np.empty_like(H)
    theta, gradient = np.zeros_like(b), -b
    vanished = 1e-14 * np.linalg.norm(b)
    narrowest = np.inf
    for k in range(len(b)):
        if np.linalg.norm(gradient) <= vanished:
            break
        heading = -gradient
        for _ in range(2):  # the second time removes the first time's rounding error
            momentum = effects[:k] @ (H @ heading)  # the blend that undoes no earlier step
            heading -= momentum @ headings[:k]
        effect = H @ heading  # what a move along the heading does to the gradient
        length = float(np.linalg.norm(effect))
        curvature = length / float(np.linalg.norm(heading)) if length > 0 else 0.0
        narrowest = min(narrowest, curvature)
        if narrowest <= flat:
            break
        headings[k], effects[k] = heading / length, effect / length
        step = -(gradient @ effects[k])  # the best length
        theta += step * headings[k]
        gradient += step * effects[k]
    return theta, narrowest
