"""Seeded splits of labelled documents."""

import numpy as np


def stratified_folds(labels: np.ndarray, folds: int, seed: int = 0) -> np.ndarray:
    """The fold of each document, from its class or its row of topics. Its rarest topic is spread over the folds."""
    labels = np.asarray(labels)
    if labels.ndim == 1:
        strata = np.unique(labels, return_inverse=True)[1]
    else:
        rarity = np.where(labels, labels.sum(axis=0), np.inf)
        strata = np.where(labels.any(axis=1), rarity.argmin(axis=1), -1)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(labels)), strata))
    return np.argsort(order) % folds
