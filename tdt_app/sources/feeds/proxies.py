"""The system's proxy for an address. httpx's own reading fails on lists that other programs accept."""

import ipaddress
from contextlib import suppress
from urllib.request import getproxies, proxy_bypass


def proxy_for(scheme: str, host: str, port: int | None) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all") or proxies.get("socks")
    if not proxy or _is_exempt(host, port, proxies.get("no", "")):
        return None
    kind, _, place = proxy.rpartition("://")
    if not (proxies.get(scheme) or proxies.get("all")) or kind.lower() == "socks":
        kind = "socks5"  # as GNOME writes it, and macOS, which calls every proxy http
    return f"{kind or 'http'}://{place}"


def _is_exempt(host: str, port: int | None, no_proxy: str) -> bool:
    for entry in no_proxy.replace(",", " ").replace(";", " ").split():
        name = entry.rpartition("://")[2].lower().removesuffix(f":{port}").strip("[]")
        if name == "*" or f".{host}".endswith("." + name.lstrip("*.")):
            return True
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(name.replace("]", ""), strict=False):
                return True
    return bool(proxy_bypass(host))  # The standard library knows Windows' and macOS's lists.
