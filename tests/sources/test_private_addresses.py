import pytest

KEY = "3f9c1b7e-52aa-4d10-9be3-77c04a1d9f26"


@pytest.mark.parametrize("path", ["/feed/podcast/12/private/{}.rss", "/ical/private-{}/basic", "/rss/token/{}"])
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


@pytest.mark.parametrize("path", ["/tag/private-equity-deals-in-2026/feed", f"/shows/{KEY}"])
def test_an_ordinary_path_is_left_alone(empty, path):
    assert empty.sources.add(f"http://127.0.0.1:9{path}", paused=True).location.endswith(path)
