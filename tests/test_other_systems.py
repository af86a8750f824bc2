"""What only Windows or macOS would show, as far as another system can check it."""

import plistlib
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from commands import rows, run
from source_support import write

from tdt_app.engine.compiled import unlimited
from tdt_app.ui.shell import launcher


def test_wildcards_are_expanded_in_paths_and_not_in_searches(tmp_path, monkeypatch):
    from tdt_app.cli import group

    monkeypatch.chdir(tmp_path)
    for name in ("shipping.txt", "ships.txt", "other.txt"):
        write(tmp_path / name, f"About {name[:-4]}")
    run("add", "desk.tdt", "ship*")
    assert len(rows(run("search", "desk.tdt", "ship*"))) == 2
    options = {}
    monkeypatch.setattr(group, "tdt", lambda **given: options.update(given))
    monkeypatch.setattr(group.gc, "set_threshold", lambda _: None)
    group.main()
    assert options["windows_expand_args"] is False


@pytest.mark.parametrize(
    ("folder", "spelled"),
    [
        (PureWindowsPath("C:/TDT/cache"), r"\\?\C:\TDT\cache"),
        (PureWindowsPath("//server/share/cache"), r"\\?\UNC\server\share\cache"),
        (PureWindowsPath(r"\\?\C:\cache"), r"\\?\C:\cache"),
        (PurePosixPath("/opt/cache"), "/opt/cache"),
    ],
)
def test_the_compilers_cache_may_have_a_long_path(folder, spelled):
    assert unlimited(folder) == spelled


def test_the_mac_launcher_starts_python_for_its_own_processor(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher.Path, "home", lambda: tmp_path)
    monkeypatch.setattr(launcher.platform, "machine", lambda: "arm64")
    monkeypatch.setattr(sys, "platform", "darwin")
    launcher.install()
    contents = tmp_path / "Applications" / "TDT.app" / "Contents"
    assert "exec /usr/bin/arch -arm64 " in (contents / "MacOS" / "tdt").read_text()
    assert plistlib.loads((contents / "Info.plist").read_bytes())["LSArchitecturePriority"] == ["arm64"]
