"""The second stage: from a topic's blended score to a probability and a threshold."""

from collections import defaultdict
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np

from research.routing.episodes import decided
from research.routing.networks import Trainer, noisy, untrained, without
from research.routing.teaching import Run, importances, shape_of
from tdt_app.engine.routing.meta_features import UNCALIBRATED
from tdt_app.engine.routing.meta_model import CALIBRATION_OUTPUTS, Network

_HIDDEN, _DECAY, _NOISE = 48, 0.15, 0.4
_CELLS = 70_000  # documents × topics in a batch
_F1, _SETBACK = 3.0, 12.0  # their weights beside the log loss
_ROBUST = 0.3  # the share of the log loss that grows only as its logarithm, so that no hopeless topic leads the fit
# The log loss counts for more where people will take probabilities at their word.
_TRUSTED = {"archive": 4.0, "some": 2.0}
# What matters how much to a decision. Most of a real stream is in nobody's topics, and a miss is never corrected.
# Each pair is the cost of a document in no topic, and of a miss.
_COSTS = {"folders": (2.5, 1.3), "feedback": (1.0, 1.6), "drift": (1.0, 1.5)}
_COSTS |= dict.fromkeys(("week", "examples", "names", "crossing"), (1.0, 1.3))


class Decisions:
    """The runs, blended by the first stage and padded to a few shapes. Arrays are runs × steps × ...."""

    def __init__(self, runs: list[Run], blend: Network) -> None:
        groups = defaultdict(list)
        for number, (run, importance) in enumerate(zip(runs, importances(runs), strict=True)):
            first = run.steps[0]
            width, height = shape_of(run.way, len(first.topics))
            scores, features = zip(*(step.blended(blend) for step in run.steps), strict=True)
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

    def fit(self, chosen: np.ndarray, steps: int, start: Network | None = None, seed: int = 0) -> Network:
        """On the chosen runs."""
        random = np.random.default_rng(seed)
        worths = [group["importance"] * chosen[group["run"]] for group in self.groups]
        totals = np.array([worth.sum() for worth in worths])

        def batch() -> dict[str, np.ndarray]:
            at = random.choice(len(totals), p=totals / totals.sum())
            group, count = self.groups[at], int(np.clip(_CELLS // self.groups[at]["scores"][0].size, 3, 24))
            rows = random.choice(len(worths[at]), count, p=worths[at] / totals[at])
            return {part: values[rows] for part, values in group.items()}

        met = np.concatenate([g["features"][:, -1][(g["is_topic"] > 0) & chosen[g["run"], None]] for g in self.groups])
        new = untrained(self.inputs, np.vstack(met), len(CALIBRATION_OUTPUTS), _HIDDEN, seed)
        network = start or without(new, [name for name in self.inputs if name.startswith(UNCALIBRATED)])
        return _trainer(self.inputs).fit(network, batch, steps, 0.002 if start else 0.005, _DECAY, _NOISE, seed)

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
    # Dividing a topic's log loss by its true size would favour the topics that prove small, and so low odds.
    expected = jax.lax.stop_gradient((weights * jax.nn.sigmoid(odds)).sum(1))
    surprise = (weights * (jax.nn.softplus(odds) - gold * odds)).sum(1) / ((expected + 8) ** 0.75 * 30**0.25)

    def f1(said: jax.Array, miss: float, steady: jax.Array) -> jax.Array:
        hits, alarms = (weights * said * gold).sum(1), (weights * said * (1 - gold)).sum(1)
        return (2 * hits + 0.6 * steady) / (2 * hits + alarms + miss * (size - hits) + steady + 1e-6)

    def setback(scores: jax.Array) -> jax.Array:
        return (jax.lax.cummax(scores) - scores).max(0)

    smooth, exact = f1(jax.nn.sigmoid(4 * lead), run["miss"], 1 + 0.05 * size), f1(lead > 0, 1, 0 * size)
    robust = _ROBUST * 2 * jnp.log1p(surprise / 2) + (1 - _ROBUST) * surprise
    losses = (run["trusted"] * robust - _F1 * smooth).mean(0) + _SETBACK * setback(smooth)
    scored = run["is_topic"] * (size >= 3)
    means = [(values * scored).sum() / scored.sum() for values in (exact.mean(0), setback(exact))]
    return (losses * counted).sum() / (counted.sum() + 1), *means


@cache
def _trainer(inputs: tuple[str, ...]) -> Trainer:
    def loss(network: Network, batch: dict) -> jax.Array:
        # All steps of a week get the same noise, which would otherwise count as a setback.
        steady = batch | {"shifts": jnp.broadcast_to(batch["shifts"][:, :1], batch["shifts"].shape)}
        return jax.vmap(lambda run: _run_figures(network, run)[0])(steady).mean()

    return Trainer(inputs, loss)


@cache
def _judge(inputs: tuple[str, ...]):
    def figures(weights: dict, batch: dict) -> tuple:
        quiet = batch | {"shifts": 0 * batch["features"]}
        return jax.vmap(lambda run: _run_figures(Network(inputs, weights), run))(quiet)

    return jax.jit(figures)


def _padded(array: np.ndarray, *shape: int) -> np.ndarray:
    padding = [(0, size - now) for size, now in zip(shape, array.shape, strict=False)]
    return np.pad(array, padding + [(0, 0)] * (array.ndim - len(shape))).astype(np.float32)
