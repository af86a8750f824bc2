"""Intervals, health and causes in the analyst's words."""

from tdt_app.language import tr


def every(seconds: float) -> str:
    named = {60.0: tr("Every minute"), 3600.0: tr("Every hour"), 86_400.0: tr("Every day")}
    if seconds in named:
        return named[seconds]
    if seconds % 3600 == 0:
        return tr("Every {count} hours", count=f"{seconds / 3600:g}")
    if seconds % 60 == 0:
        return tr("Every {count} minutes", count=f"{seconds / 60:g}")
    return tr("Every {count} seconds", count=f"{seconds:g}")


def health(state: str) -> str:
    return {"ok": tr("Working"), "waiting": tr("Not read yet"), "failing": tr("Failing"), "paused": tr("Paused")}[state]


def cause(name: str) -> str:
    return {
        "ambiguous": tr("Needs a choice"),
        "busy": tr("Cannot be opened"),
        "damaged": tr("Damaged"),
        "empty": tr("No text"),
        "encoding": tr("Unknown encoding"),
        "encrypted": tr("Encrypted"),
        "missing": tr("Missing"),
        "no text layer": tr("No text layer"),
        "scan": tr("Waits for recognition"),
        "too large": tr("Too large"),
        "unreachable": tr("Unreachable"),
        "unsupported": tr("Unsupported"),
    }.get(name, name)
