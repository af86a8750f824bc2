"""HTTP for feeds and their pages. Only the host that the analyst typed may be a private one."""

import ipaddress
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

import httpx
import truststore

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.dates import parse_date
from tdt_app.sources.records import UnreadableError

logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each address, with its keys.

_HEADERS = {"User-Agent": "TDT/1.0 (feed reader)", "Accept-Encoding": "gzip, deflate"}
# Tunnelling proxies answer every name with an address from this range, which leads to no local machine.
_TUNNELLED = ipaddress.ip_network("198.18.0.0/15")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_Guard = Callable[[socket.socket], None]


class FetchError(UnreadableError):
    """The server gave nothing to read. The message never holds the address, which may hold a secret."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__("unreachable", message)
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class Page:
    """`body` is None when the server says that nothing has changed."""

    address: str
    body: bytes | None
    headers: Mapping[str, str]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or embedded or ip
    return (ip.is_global and not ip.is_multicast) or ip in _TUNNELLED


class Site:
    """Fetches an address that the analyst typed, and whatever that leads to."""

    def __init__(self, address: str) -> None:
        self._address = address
        # Settled by the first request, so that a public name cannot turn private for the links that follow.
        self._is_private: bool | None = None

    def fetch(self, link: str | None = None, headers: Mapping[str, str] | None = None) -> Page:
        try:
            url = httpx.URL(link or self._address)
            client = httpx.Client(verify=_system_certificates(), timeout=limits.FEED_SECONDS, headers=_HEADERS)
            with client, _deadline() as guard:
                for _ in range(limits.REDIRECTS + 1):
                    with closing(self._send(client, url, headers or {}, guard)) as response:
                        if not response.has_redirect_location:
                            return Page(str(response.url), _body(response), response.headers)
                    url = response.url.join(response.headers["location"])
        except httpx.TimeoutException:
            raise FetchError(tr("The server did not answer in time.")) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, ImportError) as error:
            if "certificate" in str(error).lower():
                raise FetchError(tr("The server's certificate is not trusted by this computer.")) from None
            raise FetchError(tr("The server could not be reached ({reason}).", reason=type(error).__name__)) from None
        raise FetchError(tr("The address redirects more than {count} times.", count=limits.REDIRECTS))

    def _send(self, client: httpx.Client, url: httpx.URL, headers: Mapping[str, str], guard: _Guard) -> httpx.Response:
        home = httpx.URL(self._address)
        if url.scheme not in ("http", "https") or not url.host:
            raise _refusal()
        at_home = url.host == home.host and url.port in (home.port, None)
        host = url.raw_host.decode()
        if self._is_private is None and at_home:
            self._is_private = not _resolves_publicly(host)
        must_be_public = not (at_home and self._is_private)
        if must_be_public and not _resolves_publicly(host):
            raise _refusal()
        is_direct = False

        def check_peer(event: str, details: dict[str, Any]) -> None:
            """A name may resolve differently the second time. A proxy, though, may well be private."""
            nonlocal is_direct
            if event == "connection.connect_tcp.started":
                is_direct = details["host"] == host
            elif event == "connection.connect_tcp.complete":
                connection = details["return_value"]
                guard(connection.get_extra_info("socket"))
                if must_be_public and is_direct and not is_public(connection.get_extra_info("server_addr")[0]):
                    connection.close()
                    raise _refusal()

        may_log_in = at_home and home.userinfo and url.scheme in (home.scheme, "https")
        request = client.build_request(
            "GET", url.copy_with(userinfo=b""), headers=headers, extensions={"trace": check_peer}
        )
        return client.send(request, stream=True, auth=(home.username, home.password) if may_log_in else None)


@cache
def _system_certificates() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _resolves_publicly(host: str) -> bool:
    try:
        return all(is_public(str(found[4][0])) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except socket.gaierror:
        # Behind a proxy, outside names are not resolved here. Without one, the request fails by itself.
        return "." in host.strip(".") and not host.rstrip(".").endswith((".local", ".internal", ".localhost", ".lan"))


def _refusal() -> FetchError:
    return FetchError(tr("A link leads to a private address or a local file, and was not followed."))


@contextmanager
def _deadline() -> Iterator[_Guard]:
    """Cuts the sockets that it is given when the time is up. httpx times each read, and a server may drip for ever."""
    sockets: list[socket.socket] = []
    is_late = threading.Event()

    def cut() -> None:
        is_late.set()
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def guard(connected: socket.socket) -> None:
        sockets.append(connected.dup())  # TLS takes the original over.
        if is_late.is_set():
            cut()

    timer = threading.Timer(limits.FEED_SECONDS, cut)
    timer.daemon = True
    timer.start()
    try:
        yield guard
    finally:
        timer.cancel()
        timer.join()
        for each in sockets:
            each.close()
        if is_late.is_set():  # Even if the body seemed whole: to some servers, hanging up is how it ends.
            raise httpx.ReadTimeout("")


def _body(response: httpx.Response) -> bytes | None:
    if response.status_code == httpx.codes.NOT_MODIFIED:
        return None
    if not response.is_success:
        reason = httpx.codes.get_reason_phrase(response.status_code)
        message = tr("The server answered {code} {reason}.", code=response.status_code, reason=reason)
        raise FetchError(message, _retry_after(response.headers.get("retry-after", "")))
    if "," in response.headers.get("content-encoding", ""):
        raise httpx.DecodingError("")  # Layers of compression multiply, and no server needs them.
    body = bytearray()
    for block in response.iter_bytes():
        body += block
        if len(body) > limits.FEED_BYTES:
            raise UnreadableError.larger_than(limits.FEED_BYTES)
    return bytes(body)


def _retry_after(value: str) -> float | None:
    with suppress(ValueError):
        return float(min(int(value), 10**9))
    date = parse_date(value)
    return (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds() if date else None
