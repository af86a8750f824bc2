"""Documents on a plane, to be looked at."""

import numpy as np

from tdt_app.engine.reduce.pca import PCA
from tdt_app.engine.reduce.rlda import RegularisedLDA
from tdt_app.engine.reduce.vocabulary import Vocabulary
from tdt_app.engine.terms import Bags

_TERMS = 20_000
_SIGMA = 5.0  # far more than filtering would choose, which draws each class as a dot


def plane(bags: Bags, classes: np.ndarray | None) -> np.ndarray:
    """Documents × 2: the leading discriminants, if there are classes, filled up by principal components."""
    vectors = Vocabulary.of(bags, _TERMS).vectors(bags)
    axes = []
    if classes is not None and len(np.unique(classes)) > 1:
        axes += list(RegularisedLDA(_SIGMA, tol=1e-3).fit_transform(vectors, classes).T[:2])
    if len(axes) < 2:
        components = PCA(2).fit_transform(vectors).T
        # Beside one discriminant, the component that repeats it least.
        axes += sorted(components, key=lambda component: abs(component @ axes[0])) if axes else list(components)
    return np.column_stack([*axes, np.zeros(len(bags))][:2])
