"""Fit the default filter's meta-model from nothing, or find what each of its inputs is worth. It needs the `fit` extra.

    python -m research.routing fit CORPORA      # writes resources/routing/meta_model.json
    python -m research.routing folds CORPORA    # the same without each fold of corpora, for research.scoreboard
    python -m research.routing ablate CORPORA

The simulated projects are kept in --cache. Delete them whenever the engine or the simulations change.
"""

import argparse
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from research.corpora import FOLDS
from research.routing.ablation import ablation
from research.routing.blending import Rankings
from research.routing.fitting import Plan, fitted, simulated, split
from research.routing.saving import write
from tdt_app.engine.routing.meta_model import PATH


def main(given: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["fit", "folds", "ablate"])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(".cache"))
    parser.add_argument("--output", type=Path, default=PATH)
    for field in fields(Plan):
        parser.add_argument("--" + field.name.replace("_", "-"), type=int, default=field.default)
    arguments = parser.parse_args(given)
    plan = Plan(*(getattr(arguments, field.name) for field in fields(Plan)))
    runs = simulated(arguments.corpora, plan, arguments.cache)
    if arguments.command == "ablate":
        print(f"{'without':24} {'loss rises':>10} {'quality falls':>14}")
        for name, loss, quality in ablation(runs, plan):
            print(f"{name:24} {loss:10.4f} {quality:14.4f}", flush=True)
        return
    rankings, fits = Rankings(runs), {arguments.output: np.ones(len(runs), bool)}
    if arguments.command == "folds":
        fits = {arguments.cache / "folds" / f"routing-{fold}.json": split(runs, fold)[0] for fold in range(len(FOLDS))}
    for path, chosen in fits.items():
        corpora = sorted({name for run, is_used in zip(runs, chosen, strict=True) if is_used for name in run.corpora})
        write(fitted(runs, rankings, chosen, plan), path, asdict(plan) | {"corpora": corpora})


if __name__ == "__main__":
    main()
