"""A line in the table of reductions or of filters. Reading the tables imports none of the methods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal


@dataclass(frozen=True)
class Method:
    path: str  # of the estimator, within the engine: "package.module.Class"
    summary: Callable[[], str]  # called at use, to be in the current language
    # What a reduction gives, or what a filter must have; a filter with None takes anything.
    space: Literal["terms", "reduced"] | None = None
    supervised: bool = False  # a reduction that depends on the labels
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def class_name(self) -> str:
        return self.path.rpartition(".")[2]

    def load(self) -> Any:
        return getattr(import_module(f"tdt_app.engine.{self.path.rpartition('.')[0]}"), self.class_name)

    def build(self) -> Any:
        return self.load()(**self.settings)
