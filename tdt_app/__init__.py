"""Topic detection and tracking. Start with `Project.open`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tdt_app.document import Decision, Document
from tdt_app.errors import TdtError

if TYPE_CHECKING:
    from tdt_app.project import Project

__all__ = ["Decision", "Document", "Project", "TdtError"]


def __getattr__(name: str) -> Any:
    # On demand, so that `tdt --help` and parser processes do not load the numerical libraries.
    if name == "Project":
        return import_module("tdt_app.project").Project
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
