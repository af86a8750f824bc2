"""What a feed is known by, since its address is private."""

from typing import Any

from tdt_app.feed_address import label_for, scope_for, site_of
from tdt_app.project.sources.types import address_of
from tdt_app.store import Database, feeds, sources


def new_feed(db: Database, address: str) -> dict[str, Any]:
    """Its columns in `sources`. It is named for its site until its title is known."""
    listed = sources.listed(db)
    return {
        "private_address": address,
        "name": site_of(address),
        "location": label_for("", address, {row.location for row in listed}),
        "scope": scope_for(address, {row.scope for row in listed}),
    }


def rename(db: Database, row: sources.SourceRow, name: str) -> sources.SourceRow:
    """Its documents follow."""
    label = label_for(name, address_of(row), {other.location for other in sources.listed(db) if other.id != row.id})
    sources.update(db, row.id, name=name, location=label)
    feeds.relabel(db, row.scope, row.location, label)
    return row._replace(name=name, location=label)
