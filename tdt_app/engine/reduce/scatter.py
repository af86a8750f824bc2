"""Between-class and within-class scatter, formed only inside small subspaces."""

import numpy as np
from scipy import linalg

from tdt_app.engine.reduce.centred import NEGLIGIBLE, Centred

FLOOR = 1e-9  # of the total scatter: keeps Sw invertible where classes have collapsed to points


def class_contrasts(y: np.ndarray) -> np.ndarray:
    """Documents × (classes − 1): the matrix T for which Sb = CᵀT TᵀC, C being the centred rows.

    It is Hb's recipe, rotated to drop the one column that the others determine.
    """
    if y.ndim == 1:
        shares = (y[:, None] == np.unique(y)).astype(float)
    else:
        member = np.column_stack([y, ~y.any(axis=1)])
        shares = member[:, member.any(axis=0)] / member.sum(axis=1, keepdims=True)
    recipe = (shares - shares.mean(axis=0)) / np.sqrt(shares.sum(axis=0))
    values, vectors = linalg.eigh(recipe.T @ recipe)
    return recipe @ vectors[:, values > NEGLIGIBLE]


def scatters(points: np.ndarray, contrasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sb and Sw of centred points."""
    means = contrasts.T @ points
    between = means.T @ means
    return between, points.T @ points - between


def orthonormal(directions: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the columns' span, or one column of zeros if they span nothing."""
    values, vectors = linalg.eigh(directions.T @ directions)
    kept = values > NEGLIGIBLE * max(values[-1], 0)
    return directions @ (vectors[:, kept] / np.sqrt(values[kept])) if kept.any() else directions[:, :1] * 0


def fisher(points: np.ndarray, contrasts: np.ndarray, sigma: float = 0.0) -> np.ndarray:
    """The leading solutions of Sb w = λ (Sw + σI) w, scaled to unit (regularised) variance within classes."""
    between, within = scatters(points, contrasts)
    total = np.diag(between + within)
    within += np.diag(sigma + FLOOR * np.where(total > 0, total, 1))
    return linalg.eigh(between, within / len(points))[1][:, ::-1][:, : contrasts.shape[1]]


def fisher_within(basis: np.ndarray, data: Centred, contrasts: np.ndarray, sigma: float = 0.0) -> np.ndarray:
    """`fisher` inside the span of an orthonormal basis, as directions among the terms."""
    return basis @ fisher(data.project(basis), contrasts, sigma)
