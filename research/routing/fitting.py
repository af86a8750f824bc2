"""The whole fit, from nothing: simulate, fit, and then simulate analysts who are led by that first fit."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from research.corpora import fold_of
from research.routing.blending import Rankings
from research.routing.calibrating import Decisions
from research.routing.teaching import Run, simulate
from research.routing.variations import read_corpora
from tdt_app.engine.routing.meta_model import MetaModel

NAMES = Path(__file__).parents[1] / "scoreboard" / "names.json"  # model-written names for the corpora's labels


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    rough_projects: int = 150
    led_projects: int = 1300
    blend_steps: int = 2500
    calibration_steps: int = 5000


def simulated(folder: Path, plan: Plan, cache: Path) -> list[Run]:
    """Kept in the cache, which is to be deleted whenever the engine or the simulations change."""
    path = cache / f"runs-{plan.seed}-{plan.rough_projects}-{plan.led_projects}.pickle"
    if path.exists():
        with path.open("rb") as file:
            return pickle.load(file)
    corpora = read_corpora(folder)
    names = {topic: topic for corpus in corpora if corpus.has_subjects for own in corpus.labels for topic in own}
    names |= json.loads(NAMES.read_text(encoding="utf-8"))
    seeds = plan.seed * 1_000_000 + np.arange(plan.rough_projects + plan.led_projects)
    runs = [run for seed in seeds[: plan.rough_projects] for run in simulate(corpora, names, seed, None)]
    first = fitted(runs, Rankings(runs), np.ones(len(runs), bool), plan, 0.25)
    runs += [run for seed in seeds[plan.rough_projects :] for run in simulate(corpora, names, seed, first)]
    cache.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pickle.dump(runs, file)
    return runs


def fitted(runs: list[Run], rankings: Rankings, chosen: np.ndarray, plan: Plan, effort: float = 1.0) -> MetaModel:
    """On the chosen runs, in this share of the plan's steps."""
    blend = rankings.fit(chosen, int(effort * plan.blend_steps), seed=plan.seed)
    return MetaModel(blend, Decisions(runs, blend).fit(chosen, int(effort * plan.calibration_steps), seed=plan.seed))


def split(runs: list[Run], fold: int) -> tuple[np.ndarray, np.ndarray]:
    """Which runs have nothing from the fold's corpora, and which take their topics from them."""
    folds = [[fold_of(name) for name in run.corpora] for run in runs]
    return np.array([fold not in own for own in folds]), np.array([own[0] == fold for own in folds])
