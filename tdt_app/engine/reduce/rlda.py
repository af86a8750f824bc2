"""Regularised linear discriminant analysis."""

import numpy as np

from tdt_app.engine.reduce.base import Discriminant
from tdt_app.engine.reduce.centred import Centred
from tdt_app.engine.reduce.scatter import fisher_within, orthonormal

_SIGMAS = (3, 1, 0.3, 0.1, 0.01, 0.001)  # in units of St's mean eigenvalue
_PROBES = 4  # random mixtures of the classes that stand for all of them in validation
_FEWEST_TO_VALIDATE = 20


class RegularisedLDA(Discriminant):
    """LDA with Sw + σI. With `sigma=None`, σ is chosen on a quarter of the documents, held out.

    The discriminants span the same space as ridge regression on the classes, which needs only products with the
    sparse rows. What is left is an eigenproblem as small as the number of classes.
    """

    def __init__(self, sigma: float | None = None, tol: float | None = None) -> None:
        self.sigma = sigma
        self.tol = tol

    def _directions(self, data: Centred, contrasts: np.ndarray) -> np.ndarray:
        self.sigma_ = _validated_sigma(data, contrasts) if self.sigma is None else self.sigma
        # A σ from a coarse grid does not deserve an exact solution.
        tolerance = self.tol or (1e-2 if self.sigma is None else 1e-10)
        basis = orthonormal(data.ridge(contrasts, self.sigma_, tolerance, steps=1000))
        return fisher_within(basis, data, contrasts, self.sigma_)


def _validated_sigma(data: Centred, contrasts: np.ndarray) -> float:
    """Lower σ for as long as the held-out squared error falls."""
    unit = data.scatter / data.most_dimensions
    if data.documents < _FEWEST_TO_VALIDATE:
        return unit
    random = np.random.default_rng(0)
    if contrasts.shape[1] > _PROBES:
        contrasts = contrasts @ random.standard_normal((contrasts.shape[1], _PROBES))
    held = random.permutation(data.documents) % 4 == 0
    training, checks = Centred(data.original[~held]), data.original[held]
    expected = contrasts[held] - contrasts[~held].mean(axis=0)
    best, least = unit, np.inf
    for sigma in np.multiply(_SIGMAS, unit):
        weights = training.ridge(contrasts[~held], sigma, tolerance=0.03, steps=100)
        error = np.square(checks @ weights - training.mean @ weights - expected).sum()
        if error >= least:
            break
        best, least = sigma, error
    return float(best)
