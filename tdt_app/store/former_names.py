"""The names that topics and stories used to have, which only the log still holds."""

from tdt_app.store.database import Database, as_json


def listed(db: Database) -> list[tuple[int, str]]:
    """Each with a number of its own."""
    own = "SELECT json_extract(e.value, '$[1]') AS name FROM changes c, json_each(c.added) e"
    merged = "SELECT json_extract(e.value, '$[1]') FROM changes c, json_tree(c.added) e WHERE of_table = 'received'"
    is_name = "iif(e.type = 'array', json_extract(e.value, '$[0]'), '') = 'name'"  # a statement's field, and its value
    names = f"{own} WHERE of_table IN ('topics', 'story_marks') UNION ALL {merged} AND {is_name}"
    logged = f"SELECT row_number() OVER () AS number, name FROM ({names})"
    present = "SELECT name FROM topics UNION SELECT name FROM story_marks WHERE name IS NOT NULL"
    return db.query(f"SELECT min(number), name FROM ({logged}) WHERE name NOT IN ({present}) AND name != '' GROUP BY 2")


def replace(db: Database, old: str, new: str) -> None:
    db.execute("UPDATE actions SET name = replace(name, ?1, ?2) WHERE instr(name, ?1)", [f"“{old}”", f"“{new}”"])
    spelled = [as_json(old), as_json(new)]
    both = "removed = replace(removed, ?1, ?2), added = replace(added, ?1, ?2)"
    db.execute(f"UPDATE changes SET {both} WHERE instr(removed, ?1) OR instr(added, ?1)", spelled)
    db.execute("UPDATE imported_labels SET said = replace(said, ?1, ?2) WHERE instr(said, ?1)", spelled)
