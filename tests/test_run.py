"""`run.py` says why it cannot install, before pip fails."""

import pytest

import run


@pytest.mark.parametrize(
    ("python", "kind", "machine", "system", "said"),
    [
        ((3, 11), "linux-x86_64", "x86_64", "2.34", None),
        ((3, 14), "win-amd64", "AMD64", "", None),
        ((3, 13), "macosx-10.13-universal2", "arm64", "14.0", None),
        ((3, 10), "win-amd64", "AMD64", "", "Python 3.11 to 3.14, and this is 3.10"),
        ((3, 15), "win-amd64", "AMD64", "", "this is 3.15"),
        ((3, 12), "win-arm64", "ARM64", "", "Windows on x86-64"),
        ((3, 12), "macosx-10.13-universal2", "x86_64", "15.1", "Apple silicon"),
        ((3, 12), "macosx-11.0-arm64", "arm64", "13.6.1", "macOS 14"),
        ((3, 12), "linux-x86_64", "x86_64", "2.31", "glibc 2.34"),
        ((3, 12), "linux-aarch64", "aarch64", "2.36", "glibc 2.39"),
    ],
)
def test_only_a_system_with_wheels_gets_as_far_as_pip(monkeypatch, python, kind, machine, system, said):
    with monkeypatch.context() as patch:
        patch.setattr(run.sys, "version_info", python)
        patch.setattr(run.sysconfig, "get_platform", lambda: kind)
        patch.setattr(run.platform, "machine", lambda: machine)
        patch.setattr(run.platform, "mac_ver", lambda: (system,))
        patch.setattr(run.platform, "libc_ver", lambda: ("glibc", system))
        reason = run.obstacle()
    assert reason is None if said is None else said in reason
