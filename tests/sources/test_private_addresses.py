"""Keys in a feed's address, which must stay in the analyst's own project."""

import random
import string

import pytest
from source_support import ENGLISH, rss

from tdt_app.sources.feeds.addresses import without_secrets

KEY = "3f9c1b7e-52aa-4d10-9be3-77c04a1d9f26"


@pytest.mark.parametrize("path", ["/feed/12/private/{}.rss", "/ical/private-{}/basic", "/shows/{}", "/rss?u={}&n=1"])
def test_a_key_in_the_path_is_in_no_list_export_or_copy(empty, tmp_path, path):
    for key in (KEY, KEY.replace("3f", "4a")):
        empty.sources.add("http://127.0.0.1:9" + path.format(key), paused=True)
    assert len({source.location for source in empty.sources}) == 2
    empty.sources.export_opml(tmp_path / "feeds.opml")
    empty.upkeep.hand_over(tmp_path / "gift.tdt")
    shown = (
        repr(list(empty.sources)).encode()
        + (tmp_path / "feeds.opml").read_bytes()
        + (tmp_path / "gift.tdt").read_bytes()
    )
    assert KEY[4:].encode() not in shown


@pytest.mark.parametrize(
    "path",
    [
        "/tag/private-equity-deals-in-2026/feed",
        "/VeldmarkHarbourNewsUK",
        "/topics/5g-networks-2nd-edition.xml",
        "/search?q=%E6%B8%AF%E5%8F%A3%20shipping-and-ports&since=20260302",
        "/feeds/videos.xml?channel_id=UC9x2kQ7vLm4Zp1aB8cD3eFg",
    ],
)
def test_an_ordinary_path_is_left_alone(empty, path):
    assert empty.sources.add(f"http://127.0.0.1:9{path}", paused=True).location.endswith(path)


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [(string.digits, 20), ("0123456789abcdef", 32), (string.ascii_letters, 32), (string.hexdigits + "ghXYZ-_", 40)],
)
def test_random_keys_are_hidden(alphabet, length):
    chance = random.Random(0)
    keys = ["".join(chance.choices(alphabet, k=length)) for _ in range(300)]
    assert [key for key in keys if key in without_secrets(f"https://example.org/feeds/{key}.xml")] == []


def test_a_key_still_fetches_and_is_not_handed_over_in_the_items(project, web, tmp_path):
    web.pages[f"/{KEY}"] = rss({"title": "Harbour", "description": f"{ENGLISH} {KEY}", "link": web.url(f"/{KEY}/1")})
    project.sources.add(web.url(f"/{KEY}"))
    project.sources.check_once()
    project.upkeep.hand_over(tmp_path / "gift.tdt")
    assert (len(project.library), KEY[-12:].encode() in (tmp_path / "gift.tdt").read_bytes()) == (1, False)
