"""The exercises on the covariance matrix and its eigenvectors: lessons 02 and 08a."""

from typing import Any, Self

import numpy as np

from .._arrays import Array, largest_positive
from ..guarded import call
from ..locale import _
from .cases import numbers, tables
from .checker import Exercise
from .judging import Mistake
from .mistakes import wrong_divisors
from .solutions import PCA, covariance_matrix, demean, pca_by_eigenvectors

# X and k. The eigenvalues are far apart, and no entry of a component is near 0 or ties for its
# largest, so that any sound climb ends within the tolerance, and on the same side.
CASES = [
    (numbers(shape, seed), k)
    for shape, seed, k in [((4, 2), 1, 2), ((5, 3), 21, 1), ((6, 3), 7, 2), ((12, 4), 244, 3)]
]


def _signed(W: Any) -> Any:
    """Either sign of a component is right."""
    return largest_positive(np.real_if_close(W)) if np.ndim(W) == 2 else W


def _eigenvectors(C: Array) -> Array:
    """In columns, largest first."""
    return np.linalg.eigh(C).eigenvectors[:, ::-1]


def _agree(got: Any, expected: Array) -> bool:
    return np.shape(got) == expected.shape and np.allclose(got, expected)


def _fitted_components(Model: Any, X: Array, n_components: int) -> Any:
    """A model's components_, once both its transforms have been seen to agree with them."""
    model = call(Model, n_components)
    if call(model.fit, X) is not model:
        raise Mistake(_("End fit with `return self`, so that PCA(k).fit(X) is the model."))
    W, mean = np.asarray(model.components_), X.mean(axis=0)
    if W.shape != (n_components, len(mean)):
        raise Mistake(_("components_ needs a row for each component, and a column per feature."))
    if np.max(np.abs(np.triu(W @ W.T, 1))) > 0.9:
        raise Mistake(_("Two components lie along one line. Deflate what is left after each one."))

    new_rows = numbers((3, len(mean)), seed=len(X))
    Z = (new_rows - mean) @ W.T
    there, back = call(model.transform, new_rows.copy()), call(model.inverse_transform, Z.copy())
    if _agree(there, new_rows @ W.T):
        raise Mistake(_("transform does not demean. Subtract the mean that fit saw."))
    if _agree(there, demean(new_rows) @ W.T):
        raise Mistake(_("transform uses the new rows' own mean. Subtract the mean that fit saw."))
    if not _agree(there, Z):
        raise Mistake(_("transform does not return the demeaned rows' scores on your components_."))
    if _agree(back, Z @ W):
        raise Mistake(_("inverse_transform does not add the mean back."))
    if not _agree(back, Z @ W + mean):
        raise Mistake(_("inverse_transform does not return the mean plus Z times components_."))
    return _signed(W)


class _NotDemeaned(PCA):
    def fit(self, X: Array) -> Self:
        self.mean_ = X.mean(axis=0)
        self.components_ = _eigenvectors(X.T @ X).T[: self.n_components]
        return self


NOT_DEMEANED = _("You did not demean X. Subtract each column's mean first.")

EXERCISES = {
    "covariance_matrix": Exercise(
        covariance_matrix,
        cases=[(X,) for X in tables()],
        hints=[
            _("Subtract each column's mean, and give the result a name."),
            _("Multiply its transpose by itself, and divide by len(X)."),
        ],
        mistakes=wrong_divisors(covariance_matrix, "X")
        | {
            NOT_DEMEANED: lambda X: X.T @ X / len(X),
            _("You subtracted one mean, of everything. Each column needs its own: axis=0."): (
                lambda X: (X - X.mean()).T @ (X - X.mean()) / len(X)
            ),
            _("The transpose is on the wrong side: that is m × m."): (
                lambda X: demean(X) @ demean(X).T / len(X)
            ),
            _("np.cov takes each row as a feature, and divides by m - 1. Use the formula."): (
                np.cov
            ),
            _("Those are the correlations. Do not divide by the standard deviations."): (
                lambda X: np.corrcoef(X.T)
            ),
        },
    ),
    "pca_by_eigenvectors": Exercise(
        pca_by_eigenvectors,
        run=lambda answer, X, k: _signed(call(answer, X, k)),
        cases=CASES,
        hints=[
            _("Demean X, form the covariance matrix, and hand that to np.linalg.eigh."),
            _("eigh puts each eigenvector in a column, and the largest eigenvalue's comes last."),
            _("Reverse the columns, keep the first k, and transpose."),
        ],
        mistakes={
            NOT_DEMEANED: lambda X, k: _eigenvectors(X.T @ X).T[:k],
            _("You kept the smallest eigenvalues. eigh lists the smallest first."): (
                lambda X, k: pca_by_eigenvectors(X, X.shape[1])[::-1][:k]
            ),
            _("Those are the right components, but the one with most variance must come first."): (
                lambda X, k: pca_by_eigenvectors(X, k)[::-1]
            ),
            _("You took rows of eigh's table, but its eigenvectors are the columns."): (
                lambda X, k: _eigenvectors(covariance_matrix(X))[:k],
                lambda X, k: np.linalg.eigh(covariance_matrix(X)).eigenvectors[::-1][:k],
            ),
            _("Your components stand in columns. Transpose, so that each is a row."): (
                lambda X, k: pca_by_eigenvectors(X, k).T
            ),
            _("You returned every component. Keep the first k."): (
                lambda X, k: pca_by_eigenvectors(X, X.shape[1])
            ),
        },
    ),
    "pca_class": Exercise(
        PCA,
        run=_fitted_components,
        cases=[(10 * X, k) for X, k in CASES],  # large enough for lesson 04a's eta and epsilon
        tolerance=1e-3,
        hints=[
            _("In fit, store self.mean_, and demean. Then climb and deflate, n_components times."),
            _("Collect each w in a list, and store np.array of it as self.components_."),
            _("transform subtracts self.mean_ and projects. inverse_transform goes back."),
        ],
        mistakes={NOT_DEMEANED: _NotDemeaned},
    ),
}
