"""HTTP for feeds and their pages. Only the host that the analyst typed may be a private one."""

import ipaddress
import logging
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.cookiejar import CookieJar
from typing import Any

import httpx
import socksio
import truststore

from tdt_app.document import timestamp
from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.dates import parse_date
from tdt_app.sources.feeds.proxies import proxy_for
from tdt_app.sources.records import UnreadableError

logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each address, with its keys.

_HEADERS = {"User-Agent": "TDT/1.0 (feed reader)", "Accept-Encoding": "gzip, deflate"}
# Tunnelling proxies answer every name with an address from this range, which leads to no local machine.
_TUNNELLED = ipaddress.ip_network("198.18.0.0/15")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_BUSY = (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS)
_Guard = Callable[[socket.socket], None]


class FetchError(UnreadableError):
    """The server gave nothing to read. The message never holds the address, which may hold a secret."""

    def __init__(self, message: str, retry_after: float | None = None, may_pass: bool = True) -> None:
        super().__init__("unreachable", message)
        self.retry_after, self.may_pass = retry_after, may_pass


@dataclass(frozen=True, slots=True)
class Page:
    """`body` is None when the server says that nothing has changed."""

    address: str
    body: bytes | None
    headers: Mapping[str, str]
    charset: str | None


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
            cookies = CookieJar()
            with _deadline() as guard:
                for _ in range(limits.REDIRECTS + 1):
                    with self._send(url, headers or {}, cookies, guard) as response:
                        if not response.has_redirect_location:
                            body = _body(response, is_conditional=bool(headers))
                            return Page(str(response.url), body, response.headers, response.charset_encoding)
                    url = response.url.join(response.headers["location"])
        except httpx.TimeoutException:
            raise FetchError(tr("The server did not answer in time.")) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, socksio.SOCKSError) as error:
            if "certificate" in str(error).lower():
                raise FetchError(tr("The server's certificate is not trusted by this computer.")) from None
            raise FetchError(tr("The server could not be reached ({reason}).", reason=type(error).__name__)) from None
        raise FetchError(tr("The address redirects more than {count} times.", count=limits.REDIRECTS))

    @contextmanager
    def _send(
        self, url: httpx.URL, headers: Mapping[str, str], cookies: CookieJar, guard: _Guard
    ) -> Iterator[httpx.Response]:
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
        proxy = proxy_for(url.scheme, host, url.port or (443 if url.scheme == "https" else 80))

        def check_peer(event: str, details: dict[str, Any]) -> None:
            """A name may resolve differently the second time. A proxy, though, may well be private."""
            if event.endswith(".connect_tcp.complete"):
                connection = details["return_value"]
                guard(connection.get_extra_info("socket"))
                if must_be_public and not proxy and not is_public(connection.get_extra_info("server_addr")[0]):
                    connection.close()
                    raise _refusal()

        may_log_in = at_home and home.userinfo and url.scheme in (home.scheme, "https")
        login = (home.username, home.password) if may_log_in else None
        with (
            _client(proxy, cookies) as client,
            client.stream(
                "GET", url.copy_with(userinfo=b""), headers=headers, auth=login, extensions={"trace": check_peer}
            ) as response,
        ):
            yield response


def _client(proxy: str | None, cookies: CookieJar) -> httpx.Client:
    if proxy and not proxy.lower().startswith(("http://", "https://", "socks5://", "socks5h://")):
        raise FetchError(tr("The system's proxy is of a kind that TDT cannot use. It can use HTTP and SOCKS5."))
    # A context holds a lock throughout a handshake, so a shared one would let one silent server hold up all others.
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    is_secure = proxy and proxy.lower().startswith("https://")
    through = httpx.Proxy(proxy, ssl_context=certificates if is_secure else None) if proxy else None
    return httpx.Client(
        verify=certificates,
        proxy=through,
        trust_env=False,
        cookies=cookies,
        timeout=limits.FEED_SECONDS,
        headers=_HEADERS,
    )


def _resolves_publicly(host: str) -> bool:
    try:
        return all(is_public(str(found[4][0])) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except socket.gaierror:
        # Behind a proxy, outside names are not resolved here. Without one, the request fails by itself.
        return "." in host.strip(".") and not host.rstrip(".").endswith((".local", ".internal", ".localhost", ".lan"))


def _refusal() -> FetchError:
    return FetchError(tr("A link leads to a private address or a local file, and was not followed."), may_pass=False)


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


def _body(response: httpx.Response, is_conditional: bool) -> bytes | None:
    if response.status_code == httpx.codes.NOT_MODIFIED and is_conditional:
        return None
    if not response.is_success:
        reason = httpx.codes.get_reason_phrase(response.status_code)
        message = tr("The server answered {code} {reason}.", code=response.status_code, reason=reason)
        raise FetchError(
            message, _retry_after(response.headers), response.is_server_error or response.status_code in _BUSY
        )
    if "," in response.headers.get("content-encoding", ""):
        raise httpx.DecodingError("")  # Layers of compression multiply, and no server needs them.
    body = bytearray()
    for block in response.iter_bytes():
        body += block
        if len(body) > limits.FEED_BYTES:
            raise UnreadableError.larger_than(limits.FEED_BYTES)
    return bytes(body)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds. A date is measured by the server's own clock, which may be wrong."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(min(int(value), 10**9))
    then, now = (timestamp(parse_date(each)) for each in (value, headers.get("date")))
    return then and then - (now or time.time())
