"""Fit the constants of the `auto` filter. It needs jax.

    python tools/fit_routing.py CORPORA                     # writes resources/routing/calibration.json
    python tools/fit_routing.py CORPORA --leave-out FOLDER  # writes FOLDER/NAME.json, each fitted without that corpus

CORPORA holds NAME.jsonl.xz: an object a line, in order of time, with `title`, `text` and `labels`. Those whose `split`
is "test" are never used. Some simulations run the shipped filter, so each fit builds on the one before.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import orjson
from routing_corpora import read_corpora
from routing_episodes import Episode, episodes, hard_episodes

from tdt_app.engine.routing.calibration import CONSTANTS, EXPERTS, Array, blend, log_odds, response
from tdt_app.engine.routing.traits import COUNTS
from tdt_app.engine.routing.views import View

_HIDDEN, _BATCH, _RATE = 48, 12, 0.006
_NOISE = 0.2  # added to the traits, in their own deviations
_DECAY, _FIRM_DECAY = 0.2, 0.7
_RESPONSES = 7
_F1 = 3  # its weight beside the log loss
# What matters how much. Most of a stream is in nobody's topics; and a miss, unlike a false alarm, is never corrected.
_STRANGERS, _MISSES = 3.7, 2.3
_KINDS = {"archive": 2.5, "folders": 3, "news": 5, "_first_reports": 3, "_feedback": 2, "_examples": 1.5, "drift": 2}


def episode_loss(constants: dict, episode: Episode) -> Array:
    """Log loss, less a smooth F1, with small topics counting nearly as much as large ones."""
    shares, trust, intercept = blend(constants, episode["traits"], jnp)
    scores = jnp.einsum("tvd,tv->dt", episode["views"], shares)
    shape = response(constants, episode["traits"], episode["setting"], jnp)
    scores += trust * episode["margin_odds"] + intercept
    odds = log_odds(scores, shape, episode["exclusive"], episode["separate"], jnp.matmul, jnp)
    gold, size = episode["gold"], episode["size"]
    weights = episode["stands_for"] * jnp.where(episode["is_folders"] & ~gold.any(1), _STRANGERS, 1)
    is_costly = episode["is_learning"] & gold
    leaning = weights[:, None] * jnp.where(is_costly & episode["is_provisional"], _MISSES, 1)
    surprise = (leaning * (jax.nn.softplus(odds) - gold * odds)).sum(0) / (size + 4) ** 0.7 / 30**0.3
    weights = weights[:, None] * jnp.where(is_costly, _MISSES, 1)
    said, steady = weights * jax.nn.sigmoid(3 * (odds - jnp.log(shape[-1] / (1 - shape[-1])))), 1 + 0.3 * size
    f1 = (2 * (said * gold).sum(0) + 0.6 * steady) / (said.sum(0) + (weights * gold).sum(0) + steady)
    losses = (jnp.log1p(surprise / 2) + surprise / 2 - _F1 * f1) * (size > 0)
    return episode["importance"] * losses.sum() / (size > 0).sum() ** 0.5 / 3


def decay(name: str, value: Array, traits: int) -> Array:
    """With few verdicts, measured traits mostly tell the corpora apart, which does not carry over."""
    if name.endswith(("few.inner", "few.direct")):
        row = jnp.arange(len(value))[:, None]
        return jnp.where((row >= COUNTS) & (row < traits), _FIRM_DECAY, _DECAY)
    return _DECAY * (value.ndim > 1)


@jax.jit
def adam_step(state: tuple[dict, dict, dict], scaling: dict, batch: Episode, step: int, rate: float) -> tuple:
    learned, first, second = state
    slopes = jax.grad(lambda own: jax.vmap(episode_loss, (None, 0))(own | scaling, batch).mean())(learned)
    excess = jnp.maximum(1, jnp.sqrt(sum((slope**2).sum() for slope in slopes.values())) / 2)
    first = {name: 0.9 * first[name] + 0.1 * slope / excess for name, slope in slopes.items()}
    second = {name: 0.99 * second[name] + 0.01 * (slope / excess) ** 2 for name, slope in slopes.items()}
    moved = {}
    for name, value in learned.items():
        move = first[name] / (jnp.sqrt(second[name] / (1 - 0.99**step)) + 1e-8) * (0.3 if "direct" in name else 1)
        moved[name] = value - rate * (move + decay(name, value, batch["traits"].shape[-1]) * value)
    return moved, first, second


def untrained(traits: Array, setting: Array, random: np.random.Generator) -> tuple[dict, dict]:
    """The constants that scale the inputs, and the starting point of those to be learned."""
    scaling, learned = {}, {}
    networks = [("blend", traits, len(View) + 2), ("response", np.hstack([traits, setting]), _RESPONSES)]
    for name, inputs, outputs in networks:
        lowest, highest = np.quantile(inputs, [0.002, 0.998], 0)
        inputs = inputs.clip(lowest, highest)
        fixed = {"lowest": lowest, "highest": highest, "mean": inputs.mean(0), "deviation": inputs.std(0) + 1e-3}
        scaling |= {f"{name}.{part}": jnp.array(value, "f4") for part, value in fixed.items()}
        for expert in EXPERTS:
            start = {
                "inner": random.normal(0, 0.08, (inputs.shape[1], _HIDDEN)),
                "inner_bias": random.normal(0, 0.3, _HIDDEN),
                "outer": np.zeros((_HIDDEN, outputs)),
                "direct": np.zeros((inputs.shape[1], outputs)),
                "bias": np.zeros(outputs),
            }
            learned |= {f"{name}.{expert}.{part}": jnp.array(value, "f4") for part, value in start.items()}
    return scaling, learned


def fit(met: list[Episode], steps: int) -> dict[str, Array]:
    random = np.random.default_rng(0)
    traits, setting = (np.concatenate([e[part][e["size"] > 0] for e in met]) for part in ("traits", "setting"))
    scaling, learned = untrained(traits, setting, random)
    noise = _NOISE * traits.std(0) * np.where(np.arange(traits.shape[1]) < COUNTS, 0.3, 1)
    state = learned, jax.tree.map(jnp.zeros_like, learned), jax.tree.map(jnp.zeros_like, learned)
    by_size = defaultdict(list)
    for episode in met:
        by_size[episode["gold"].shape].append(episode)
    for step in range(1, steps + 1):
        alike = by_size[met[random.integers(len(met))]["gold"].shape]
        chosen = [alike[k] for k in random.integers(len(alike), size=_BATCH)]
        batch = {part: np.stack([e[part] for e in chosen]) for part in chosen[0] if part not in ("corpora", "way")}
        batch["traits"] += noise * random.standard_normal(batch["traits"].shape)
        batch["importance"] = np.array([_KINDS.get(str(e["way"]), 1) for e in chosen], np.float32)
        batch["is_folders"] = np.array([e["way"] == "folders" for e in chosen])
        state = adam_step(state, scaling, batch, step, _RATE * min(step / 100, 1) * (1 - step / steps))
    return state[0] | scaling


def write(constants: dict[str, Array], path: Path) -> None:
    lines = [
        orjson.dumps({name: np.array(constants[name], float).round(4).tolist()})[1:-1] for name in sorted(constants)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--leave-out", type=Path, metavar="FOLDER")
    parser.add_argument("--projects", type=int, default=3000)
    parser.add_argument("--steps", type=int, default=12_000)
    arguments = parser.parse_args()
    corpora = read_corpora(arguments.corpora)
    met = [*episodes(corpora, range(arguments.projects)), *hard_episodes(corpora, range(arguments.projects // 6))]
    if arguments.leave_out:
        for (name,) in sorted({corpus.names for corpus in corpora}):
            others = [episode for episode in met if name not in episode["corpora"]]
            write(fit(others, arguments.steps), arguments.leave_out / f"{name}.json")
    else:
        write(fit(met, arguments.steps), CONSTANTS)


if __name__ == "__main__":
    main()
