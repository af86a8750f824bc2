"""The second stage: from a topic's blended score to a probability and a threshold."""

from collections import defaultdict
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np

from research.routing.episodes import decided
from research.routing.networks import Trainer, noisy, untrained
from research.routing.teaching import Run, importances, shape_of
from tdt_app.engine.routing.meta_model import CALIBRATION_OUTPUTS, Network

_OWN, _ROBUST = 0.25, 0.3
_CELLS = 70_000  # documents × topics in a batch
_F1, _SETBACK = 3.0, 6.0  # their weights beside the log loss
_TRUSTED = {
    "archive": 4.0,
    "some": 2.0,
}  # the log loss counts for more where people will take probabilities at their word
# What matters how much to a decision. Most of a real stream is in nobody's topics, and a miss is never corrected.
_COSTS = {
    "folders": (2.5, 1.0),
    "feedback": (1.0, 1.6),
    "drift": (1.0, 1.5),
}  # of a document in no topic, and of a miss


class Decisions:
    """The runs, blended by the first stage and padded to a few shapes. Arrays are runs × steps × ...."""

    def __init__(self, runs: list[Run], blend: Network) -> None:
        groups = defaultdict(list)
        for number, (run, importance) in enumerate(zip(runs, importances(runs), strict=True)):
            first = run.steps[0]
            (width, height), (scores, features) = (
                shape_of(run.way, len(first.topics)),
                zip(*(s.blended(blend) for s in run.steps), strict=True),
            )
            self.inputs = tuple(features[0][0][0])
            values = np.array(
                [[[list(own.values()) for own in topic] for topic in step] for step in features], np.float32
            )
            stranger, miss = _COSTS.get(run.way, (1, 1))
            steps = len(run.steps)
            groups[steps, width].append({
                "run": number,
                "importance": importance,
                "features": _padded(values, steps, width),
                "scores": _padded(np.array(scores), steps, height, width),
                "exclusive": _padded(np.array([step.exclusion.exclusive for step in run.steps]), steps, width, width),
                "separate": _padded(np.array([step.exclusion.separate for step in run.steps]), steps, width, width),
                "languages": _padded(first.languages, height) > 0,
                "gold": _padded(first.gold, height, width),
                "weights": _padded(first.stands_for * np.where(first.gold.any(1), 1, stranger), height),
                "miss": np.float32(miss),
                "trusted": np.float32(_TRUSTED.get(run.way, 1)),
                "is_topic": _padded(np.ones(len(first.topics)), width),
            })  # fmt: skip
        self.groups = [{part: np.array([row[part] for row in rows]) for part in rows[0]} for rows in groups.values()]

    def fit(
        self,
        chosen: np.ndarray,
        steps: int,
        start: Network | None = None,
        seed: int = 0,
        decay=0.4,
        noise=0.4,
        hidden=48,
    ) -> Network:
        random, worths = (
            np.random.default_rng(seed),
            [group["importance"] * chosen[group["run"]] for group in self.groups],
        )
        totals = np.array([worth.sum() for worth in worths])

        def batch() -> dict[str, np.ndarray]:
            at = random.choice(len(totals), p=totals / totals.sum())
            group, count = self.groups[at], int(np.clip(_CELLS // self.groups[at]["scores"][0].size, 3, 24))
            rows = random.choice(len(worths[at]), count, p=worths[at] / totals[at])
            return {part: values[rows] for part, values in group.items()}

        if start is None:
            met = np.vstack(
                [
                    g["features"][:, -1][(g["is_topic"] > 0) & chosen[g["run"], None]].reshape(-1, len(self.inputs))
                    for g in self.groups
                ]
            )
        network = start or untrained(self.inputs, met, len(CALIBRATION_OUTPUTS), hidden, seed)
        return _trainer(self.inputs).fit(network, batch, steps, 0.002 if start else 0.005, decay, noise, seed)

    def figures(self, network: Network, chosen: np.ndarray) -> dict[int, tuple[float, ...]]:
        """For each chosen run: its loss, macro F1 and setback."""
        found = {}
        for group in self.groups:
            rows = np.flatnonzero(chosen[group["run"]])
            for start in range(0, len(rows), 16):
                batch = {part: values[np.resize(rows[start : start + 16], 16)] for part, values in group.items()}
                found |= zip(
                    batch["run"].tolist(), np.array(_judge(self.inputs)(network.weights, batch)).T, strict=True
                )
        return found


def _run_figures(network: Network, run: dict) -> tuple[jax.Array, ...]:
    """Log loss, less a smooth F1, plus its falls from step to step. A small topic counts nearly as a large one."""

    def step(features, shifts, scores, exclusive, separate):
        odds, bar, gain = decided(noisy(network, shifts), features, scores, run["languages"], exclusive, separate, jnp)
        return odds, (odds - bar) * jax.lax.stop_gradient(gain) / gain  # or the smooth F1 would reward overconfidence

    odds, lead = jax.vmap(step)(*(run[part] for part in ("features", "shifts", "scores", "exclusive", "separate")))
    gold, weights = run["gold"], run["weights"][:, None]
    size = (gold * weights).sum(0)
    counted = run["is_topic"] * jnp.minimum(1, (size + 1) / 8) ** 0.5
    # Dividing each topic's log loss by its own size alone would favour the topics that prove small, and so low odds.
    usual = (size * run["is_topic"]).sum() / run["is_topic"].sum()
    surprise = (weights * (jax.nn.softplus(odds) - gold * odds)).sum(1) / (
        (size + 4) ** _OWN * (usual + 4) ** (0.75 - _OWN) * 30**0.25
    )

    def f1(said: jax.Array, miss: float, steady: jax.Array) -> jax.Array:
        hits, alarms = (weights * said * gold).sum(1), (weights * said * (1 - gold)).sum(1)
        return (2 * hits + 0.6 * steady) / (2 * hits + alarms + miss * (size - hits) + steady + 1e-6)

    def setback(scores: jax.Array) -> jax.Array:
        return (jax.lax.cummax(scores) - scores).max(0)

    smooth, exact = f1(jax.nn.sigmoid(4 * lead), run["miss"], 1 + 0.05 * size), f1(lead > 0, 1, 0 * size)
    losses = (run["trusted"] * (_ROBUST * 2 * jnp.log1p(surprise / 2) + (1 - _ROBUST) * surprise) - _F1 * smooth).mean(
        0
    ) + _SETBACK * setback(smooth)
    scored = run["is_topic"] * (size >= 3)
    means = [(values * scored).sum() / scored.sum() for values in (exact.mean(0), setback(exact))]
    return (losses * counted).sum() / (counted.sum() + 1), *means


@cache
def _trainer(inputs: tuple[str, ...]) -> Trainer:
    def loss(network: Network, batch: dict) -> jax.Array:
        steady = batch | {
            "shifts": jnp.broadcast_to(batch["shifts"][:, :1], batch["shifts"].shape)
        }  # or noise would be a setback
        return jax.vmap(lambda run: _run_figures(network, run)[0])(steady).mean()

    return Trainer(inputs, loss)


@cache
def _judge(inputs: tuple[str, ...]):
    def figures(weights: dict, batch: dict) -> tuple:
        return jax.vmap(lambda run: _run_figures(Network(inputs, weights), run | {"shifts": 0 * run["features"]}))(
            batch
        )

    return jax.jit(figures)


def _padded(array: np.ndarray, *shape: int) -> np.ndarray:
    padding = [(0, size - now) for size, now in zip(shape, array.shape, strict=False)]
    return np.pad(array, padding + [(0, 0)] * (array.ndim - len(shape))).astype(np.float32)
