"""LinearRegression and PCA in scikit-learn's shape, with nothing to tune.

models          the two classes; `inputs` checks what they are given
covariance      one pass over the rows
conjugate       best_steps, the descent of lesson 11
least_squares   LinearRegression.fit; `narrow` is its way down a very narrow valley
components      PCA.fit
"""

from .models import PCA, LinearRegression

__all__ = ["PCA", "LinearRegression"]
