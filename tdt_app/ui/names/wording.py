"""How a name is shown, wherever it is."""

from typing import TYPE_CHECKING

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui.kit import Session

if TYPE_CHECKING:
    from tdt_app.project.names import Name

KIND_ICONS = {"person": "account-outline", "organisation": "domain", "place": "map-marker-outline", "": "tag-outline"}


def kind_word(kind: str) -> str:
    return {"person": tr("Person"), "organisation": tr("Organisation"), "place": tr("Place"), "": ""}[kind]


def show_name(session: Session, name: "Name") -> None:
    """List its documents in the Monitor."""
    session.show_view("monitor", query=Query(rows=name.rows), title=name.name)
