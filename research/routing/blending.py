"""The first stage: a blend of the base scorers that ranks well, whatever the threshold."""

from collections.abc import Sequence
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np

from research.routing.episodes import ROUGH_BLEND
from research.routing.networks import Trainer, noisy, untrained
from research.routing.teaching import Run, importances
from tdt_app.engine.routing.meta_model import BLEND_OUTPUTS, Network, blend, squashed
from tdt_app.engine.routing.scorers import SCORERS

_RELEVANT, _NEAR, _DOCUMENTS = 32, 48, 128
_BATCH, _HIDDEN, _DECAY, _NOISE = 96, 24, 1.5, 0.5


class Rankings:
    """One list of documents for each topic and language of each episode."""

    def __init__(self, runs: list[Run], seed: int = 0) -> None:
        random, rows = np.random.default_rng(seed), []
        self.inputs = tuple(runs[0].steps[0].topics[0].features[0])
        for number, (run, importance) in enumerate(zip(runs, importances(runs), strict=True)):
            for episode in run.steps:
                share = importance / len(run.steps) / len(episode.topics) ** 0.7
                for column, topic in enumerate(episode.topics):
                    for language, features in enumerate(topic.features):
                        own = np.flatnonzero(episode.languages == language)
                        gold, weights = episode.gold[own, column], episode.stands_for[own]
                        if 0 < gold.sum() < len(gold):
                            worth = share * min(1, gold.sum() / 10) ** 0.5
                            drawn = _drawn(episode.scores[own, column], gold, weights, random)
                            rows.append((number, worth, np.array(list(features.values()), np.float32), *drawn))
        self.run, self.worth, self.features, self.scores, self.gold, self.weights = map(
            np.array, zip(*rows, strict=True)
        )

    def batch(self, rows: np.ndarray, kept: np.ndarray) -> dict[str, np.ndarray]:
        scores = self.scores[rows].astype(np.float32) * kept
        return {
            "features": self.features[rows],
            "scores": scores,
            "gold": self.gold[rows],
            "weights": self.weights[rows],
        }

    def fit(
        self, chosen: np.ndarray, steps: int, start: Network | None = None, dropped: Sequence[str] = (), seed: int = 0
    ) -> Network:
        """On the lists of the chosen runs, without the dropped scorers."""
        rows, random, kept = np.flatnonzero(chosen[self.run]), np.random.default_rng(seed), ~np.isin(SCORERS, dropped)
        order = iter(random.choice(rows, (steps, _BATCH), p=self.worth[rows] / self.worth[rows].sum()))
        network = start or untrained(self.inputs, self.features[rows], len(BLEND_OUTPUTS), _HIDDEN, seed)
        rate = 0.004 if start else 0.01
        return _trainer(self.inputs).fit(
            network, lambda: self.batch(next(order), kept), steps, rate, _DECAY, _NOISE, seed
        )

    def figures(self, network: Network, rows: np.ndarray, dropped: Sequence[str] = ()) -> tuple[np.ndarray, np.ndarray]:
        """For each of these lists, the loss and the average precision."""
        batch = self.batch(rows, ~np.isin(SCORERS, dropped))
        scores = _blended(network, batch, np)
        order = np.argsort(-scores, 1)
        gold, weights = (np.take_along_axis(batch[part], order, 1) for part in ("gold", "weights"))
        found = gold * weights
        precision = found.cumsum(1) / weights.cumsum(1).clip(1e-6)
        return _losses(scores, batch["gold"], batch["weights"], np), (precision * found).sum(1) / found.sum(1)


def _drawn(scores: np.ndarray, gold: np.ndarray, weights: np.ndarray, random: np.random.Generator) -> tuple:
    """Some relevant documents, the nearest of the others, and some of the rest, weighted to stand for all."""
    others = np.flatnonzero(~gold)
    others = others[np.argsort(-(scores[others].astype(np.float32) @ ROUGH_BLEND))]
    rows, shares = [], []
    for part, most in ((np.flatnonzero(gold), _RELEVANT), (others[:_NEAR], _NEAR), (others[_NEAR:], 0)):
        drawn = random.permutation(part)[: most or _DOCUMENTS - len(rows)]
        rows += list(drawn)
        shares += [len(part) / max(len(drawn), 1)] * len(drawn)
    rows, shares = (np.pad(part, (0, _DOCUMENTS - len(part))) for part in (rows, shares))
    return scores[rows], gold[rows], (weights[rows] * shares).astype(np.float32)


def _blended(network: Network, batch: dict, xp):
    shares, bend = blend(network, batch["features"], xp)
    return squashed((batch["scores"] * shares[:, None]).sum(-1), bend[:, None], xp)


def _losses(scores, gold, weights, xp):
    """Log loss with the best intercept for each list, as a share of that of knowing only how many are relevant."""
    relevant, low, high = (weights * gold).sum(1, keepdims=True), xp.full((len(gold), 1), -40.0), 10.0
    for _ in range(11):
        middle = (low + high) / 2
        is_high = (weights * (1 + xp.tanh((scores + middle) / 2)) / 2).sum(1, keepdims=True) > relevant
        low, high = xp.where(is_high, low, middle), xp.where(is_high, middle, high)
    odds, rate = scores + (low + high) / 2, relevant[:, 0] / weights.sum(1)
    entropy = -weights.sum(1) * (rate * xp.log(rate) + (1 - rate) * xp.log1p(-rate))
    return (weights * (xp.logaddexp(odds, 0) - gold * odds)).sum(1) / (entropy + 1)


@cache
def _trainer(inputs: tuple[str, ...]) -> Trainer:
    def loss(network: Network, batch: dict) -> jax.Array:
        return _losses(
            _blended(noisy(network, batch["shifts"]), batch, jnp), batch["gold"], batch["weights"], jnp
        ).mean()

    return Trainer(inputs, loss)
