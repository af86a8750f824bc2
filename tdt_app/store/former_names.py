"""The names that topics and stories used to have, which only the log still holds."""

from tdt_app.store.database import Database, as_json


def listed(db: Database) -> list[tuple[int, str]]:
    """Each with a number of its own."""
    entries = "SELECT row_number() OVER (ORDER BY c.rowid, e.key) AS number, json_extract(e.value, '$[1]') AS name"
    logged = f"{entries} FROM changes c, json_each(c.added) e WHERE of_table IN ('topics', 'story_marks')"
    present = "SELECT name FROM topics UNION SELECT name FROM story_marks WHERE name IS NOT NULL"
    return db.query(f"SELECT min(number), name FROM ({logged}) WHERE name NOT IN ({present}) AND name != '' GROUP BY 2")


def replace(db: Database, old: str, new: str) -> None:
    db.execute("UPDATE actions SET name = replace(name, ?1, ?2) WHERE instr(name, ?1)", [f"“{old}”", f"“{new}”"])
    spelled = [as_json(old), as_json(new)]
    both = "removed = replace(removed, ?1, ?2), added = replace(added, ?1, ?2)"
    db.execute(f"UPDATE changes SET {both} WHERE instr(removed, ?1) OR instr(added, ?1)", spelled)
    db.execute("UPDATE imported_labels SET said = replace(said, ?1, ?2) WHERE instr(said, ?1)", spelled)
