"""Whatever the bytes, the parsing that is ours gives records or a named problem."""

import csv
import io
from contextlib import suppress
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from source_support import lines

from tdt_app.errors import InputError
from tdt_app.feed_address import Veil
from tdt_app.sources import formats
from tdt_app.sources.dates import order_of, parse_date
from tdt_app.sources.feeds.addresses import canonical, normalised
from tdt_app.sources.feeds.items import Item, recognise
from tdt_app.sources.feeds.opml import Subscription, read_opml, write_opml
from tdt_app.sources.readers.common.markup import html_text
from tdt_app.sources.records import Origin, UnreadableError

quick = settings(max_examples=60)


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=25).map("".join)


def parsed(kind, data):
    """Called directly, so that a bug is not taken for a damaged file."""
    results = []
    with suppress(UnreadableError):
        results.extend(formats.read(kind, io.BytesIO(data), Origin("a", "a")))
    return [record for batch in results if isinstance(batch, list) for record in batch]


NAMES = st.sampled_from(["id", "text", "title", "date", "labels", "meta", "url", "source", "topics", "status", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=8),
    max_leaves=12,
)


@quick
@given(soup("id", "text", "date", ",", ";", "\t", '"', "\n", "\r", "sep=", "1/2/33", "\0", "正文", "---\n", "# ", "<"))
def test_text_formats(text):
    for kind in ("delimited", "markdown", "json_lines", "text", "mail"):
        assert all(isinstance(record.document.text, str) for record in parsed(kind, text.encode()))


@quick
@given(st.lists(VALUES, min_size=1, max_size=3))
def test_any_json(values):
    for record in parsed("json_lines", lines(*values)) + parsed("json_file", lines(values[0] or [])):
        assert isinstance(record.document.text, str)
        assert all(isinstance(label, str) and label for label in record.labels or ())


@quick
@given(
    st.lists(soup(",", ";", '"', "\n", "\t", "text", "港口", "word"), min_size=1, max_size=6), st.sampled_from(",;\t|")
)
def test_what_csv_wrote_is_read_back(cells, separator):
    cells = [f"a{cell}z".replace("\r", "").replace("\0", "") for cell in cells]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    assert [record.document.text for record in parsed("delimited", written.getvalue().encode())] == cells


@quick
@given(
    soup("2026", "13", "1", "0", "99", "/", "-", ".", ":", " ", "年", "月", "+", "PM", "下午")
    | st.floats()
    | st.integers()
)
def test_dates(value):
    with suppress(UnreadableError):
        assert isinstance(parse_date(value, order_of([value], "date")), datetime | None)


@quick
@given(
    soup("<outline", "</outline>", "<opml>", ' xmlUrl="', '"', "/>", ">", "&#", "9999999;", "<!--", "<p>", "<script>")
)
def test_tag_soup(text):
    assert isinstance(html_text(text), str)
    with suppress(InputError):
        assert all(feed.address for feed in read_opml(text.encode()))


@quick
@given(st.lists(st.tuples(*[soup("<", ">", "&", '"', "'", "/>", "&amp;", "港", ' text="') for _ in "ab"]), max_size=4))
def test_opml_round_trip(names):
    def tidy(text):
        return " ".join("".join(filter(str.isprintable, text)).split())

    feeds = [Subscription(f"https://example.org/?n={n}&copy=1", tidy(a), tidy(b)) for n, (a, b) in enumerate(names)]
    assert set(read_opml(write_opml(feeds).encode())) == set(feeds)


@quick
@given(soup("http://", "feed:", "a.example", "[", "]", ":", "@", "?", "token=", "&", "#", "%", "/", "99999"))
def test_addresses(text):
    assert isinstance(canonical(text), str)
    with suppress(InputError):
        address = normalised(text)
        veil = Veil(address)
        assert veil.link(veil.link(address)) == veil.link(address)
        assert isinstance(veil.text(text), str)


FEW = st.sampled_from(["", "one", "two", "a longer text about the harbour"])
DATES = st.sampled_from([None, datetime(2026, 3, 1), datetime(2026, 3, 2)])


@quick
@given(st.lists(st.builds(Item, FEW, FEW, FEW, FEW, DATES, st.just("")), max_size=6))
def test_a_feed_seen_again_has_nothing_fresh(items):
    first = recognise(items, [])
    assert len({seen.key for seen in first}) == len(first)
    assert not any(seen.fresh for seen in recognise(items, [(seen.key, seen.marks) for seen in first]))
