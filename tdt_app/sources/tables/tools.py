"""What other tools mean by their fields. A tool is known by the names in a row, and its rows are put in plain form."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from tdt_app.sources.references import tagged
from tdt_app.sources.tables import paths
from tdt_app.sources.tables.columns import cell_text, plain

T = TypeVar("T")
Row = Mapping[str, Any]
Adapter = Callable[[Row], Row | None]  # None for a row that is no document


def adapter_for(sample: Sequence[Row], chosen: Iterable[str]) -> Adapter | None:
    """None too if it would take away a field that the analyst has chosen."""
    names = _names(sample)
    if all(mark in names for mark in ("annotation_id", "annotator", "lead_time")):
        return _label_studio_table(sample)
    adapter = next((adapter for marks, adapter in _ADAPTERS if all(mark in names for mark in marks)), None)
    if adapter and (needed := set(map(plain, chosen)).intersection(map(plain, names))):
        return adapter if needed.issubset(map(plain, _names(list(filter(None, map(adapter, sample)))))) else None
    return adapter


def adapted(rows: Iterator[Row | T], adapter: Adapter) -> Iterator[Row | T]:
    for row in rows:
        if (changed := adapter(row) if isinstance(row, Mapping) else row) is not None:
            yield changed


def _names(sample: Sequence[Row]) -> set[str]:
    return {name for row in sample for name in row}.union(paths.nested(sample))


def _web_of_science(row: Row) -> Row:
    return tagged.row(([tag, cell_text(cell)] for tag, cell in row.items()), tagged.WOS)


def _label_studio_task(row: Row) -> Row:
    """The labels are the choices in the annotation that is marked as the truth, or else in the last one."""
    given = row.get("annotations") or row.get("completions")
    done = (
        [each for each in given if isinstance(each, dict) and not each.get("was_cancelled")]
        if type(given) is list
        else []
    )
    final: Row = max(reversed(done), key=lambda each: bool(each.get("ground_truth")), default={})
    chosen = {kind: found for kind in ("choices", "taxonomy") if (found := paths.dig(final, f"result.value.{kind}"))}
    return {**row, "labels": chosen or None}


def _label_studio_table(sample: Sequence[Row]) -> Adapter | None:
    """The label column is named after a control of the form. A cell of several choices gives it away."""
    cells = ((name, str(cell)[2:]) for row in sample for name, cell in row.items())
    usual = ("choice", "sentiment")  # in Label Studio's own templates
    control = next((name for name, cell in cells if name in usual or cell.startswith(("choices", '"taxonomy'))), None)
    return (lambda row: {"labels": row.get(control), **row}) if control else None


def _doccano(row: Row) -> Row:
    """It writes an empty list for "not labelled", and in CSV it joins labels with "#"."""
    labels = row.get("label")
    return {**row, "label": (labels.replace("#", ";") if isinstance(labels, str) else labels) or None}


def _telegram(row: Row) -> Row | None:
    """A formatted message is a list of pieces. A service message only says that someone joined, or the like."""
    pieces = row["text"] if isinstance(row.get("text"), list) else [row.get("text") or ""]
    text = "".join(str(piece.get("text", "") if isinstance(piece, dict) else piece) for piece in pieces)
    text = text or cell_text([paths.dig(row, "poll.question"), paths.dig(row, "poll.answers.text")])
    if row.get("type") == "service" or not text:
        return None
    return {name: cell for name, cell in row.items() if name != "text_entities"} | {"text": text}


def _tweet(row: Row) -> Row:
    """`text` may be cut short, `id` rounded, and `source` is the app that sent it."""
    tweet = dict(row["tweet"] if isinstance(row.get("tweet"), dict) else row)
    longer = paths.dig(tweet, "extended_tweet.full_text") or paths.dig(tweet, "note_tweet.text")
    texts = [longer, tweet.pop("full_text", None), tweet.pop("text", None)]
    tweet |= {"app": tweet.pop("source", None), "id": tweet.get("id_str") or tweet.get("id")}
    text = html.unescape(cell_text(next(filter(None, texts), "")))
    name = "full_text" if texts[1] else "text"
    return tweet | {name: text, "author": tweet.get("author") or paths.dig(tweet, "user.screen_name")}


def _weibo(row: Row) -> Row:
    """Its own service gives the text as HTML, and `source` is the sender's device."""
    from tdt_app.sources.readers.common.markup import html_text

    post = dict(row["mblog"] if isinstance(row.get("mblog"), dict) else row)
    text = paths.dig(post, "longText.longTextContent") or post.pop("text_raw", None) or post.get("text")
    author = post.get("screen_name") or paths.dig(post, "user.screen_name")
    app, text = post.pop("source", None), cell_text(text)
    return post | {"text": html_text(text) if "</" in text or "<br" in text else text, "app": app, "author": author}


def _citation(row: Row) -> Row:
    """CSL JSON, as Zotero and Crossref write it: a date and a name are in parts."""
    parts = paths.dig(row, "issued.date-parts.0")
    people = row["author"] if isinstance(row.get("author"), list) else []
    names = (
        cell_text([each.get(part) for part in ("family", "given", "literal")]) for each in people if type(each) is dict
    )
    date = "-".join(map(str, parts)) if isinstance(parts, list) else paths.dig(row, "issued.raw")
    return {"abstract": "", **row, "date": date, "author": "; ".join(name.replace("\n", ", ") for name in names)}


_ADAPTERS: list[tuple[tuple[str, ...], Adapter]] = [
    (("PT", "AU", "TI"), _web_of_science),
    (("data", "annotations"), _label_studio_task),
    (("data", "completions"), _label_studio_task),
    (("label", "Comments"), _doccano),
    (("id", "data", "label"), _doccano),
    (("type", "text", "text_entities"), _telegram),
    (("type", "text", "date", "from_id"), _telegram),
    (("tweet.id_str",), _tweet),
    (("id_str", "created_at", "retweeted"), _tweet),
    (("text", "edit_history_tweet_ids"), _tweet),
    (("text", "attitudes_count"), _weibo),
    (("mblog.text",), _weibo),
    (("title", "issued.date-parts"), _citation),
]
