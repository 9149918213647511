"""urllib3, with what it leaves to its caller: cookies, logins, proxies and a check of addresses."""

import http.client
import socket
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import suppress
from http.cookiejar import CookieJar
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

import urllib3
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader

from wikitool import __version__
from wikitool.errors import WikiError
from wikitool.sources.addresses import Route

DOWNLOAD_IT = "check the address, or download the file yourself and ingest that"
_UNESCAPED = "%/:?@&=+$,;!*'()[]#~"
_HEADERS = {"User-Agent": f"wikitool/{__version__}", "Accept": "*/*", "Connection": "close"}
# A request is repeated only when a busy server says how long to wait.
_RETRIES = urllib3.Retry(
    total=30, connect=0, read=0, other=0, redirect=10, status=2, raise_on_status=False
)


class Client(urllib3.PoolManager):
    """The requests of one download. urllib3 calls `urlopen` again for each redirect."""

    def __init__(
        self, url: str, seconds: float, headers: Mapping[str, str], only_public: bool = False
    ) -> None:
        super().__init__(headers=_HEADERS | dict(headers))
        self.url = url  # Of the latest request.
        self._first_url = url
        self._deadline = time.monotonic() + seconds
        self._route = Route(only_public)
        # Some servers redirect until a cookie comes back.
        self._cookies = CookieJar()
        self._socket: socket.socket | None = None

    def get(self, url: str) -> urllib3.BaseHTTPResponse:
        return self.urlopen("GET", url, retries=_RETRIES, preload_content=False)

    def resolve(self, location: str) -> str:
        """The URL that a header of the latest answer points to."""
        # http.client reads headers as Latin-1, so this restores the bytes that were sent.
        return urljoin(self.url, quote(location, _UNESCAPED, "latin-1", "replace"))

    def hang_up(self) -> None:
        """Close the connection, even while another thread is reading from it."""
        if self._socket:
            with self._socket, suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def urlopen(  # type: ignore[override]
        self, method: str, url: str, redirect: bool = True, **options: Any
    ) -> urllib3.BaseHTTPResponse:
        first, address = urlsplit(self._first_url), urlsplit(url)
        if address.scheme not in ("http", "https") or not address.hostname:
            cause = "it is not" if address == first else "it redirects to what is not"
            raise WikiError("bad-url", f"{cause} an http or https URL", DOWNLOAD_IT)
        host = address.netloc.rpartition("@")[2].encode("idna").decode("ascii")
        path = quote(address.path, _UNESCAPED)
        self.url = address._replace(netloc=host, path=path, fragment="").geturl()
        request = urllib.request.Request(self.url)
        self._cookies.add_cookie_header(request)
        login = _login(first if _is_same_server(first, address) else address)
        headers = {**self.headers, **dict(request.header_items())}
        options["headers"] = headers | urllib3.make_headers(basic_auth=login)
        options["timeout"] = self._seconds_left()
        return super().urlopen(method, self.url, redirect, **options)

    def connection_from_host(
        self, host: str | None, port: int | None = None, scheme: str | None = "http", *_: Any
    ) -> urllib3.HTTPConnectionPool:
        """Resolve the host once and connect only to checked addresses: DNS answers can change."""
        manager = _manager_for(self.url)
        self.proxy, self.proxy_config = manager.proxy, manager.proxy_config
        name = urlsplit(self.url).hostname or ""
        try:
            found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
        except socket.gaierror:
            if not self.proxy:
                raise
            found = []
        admitted = self._route.admit(name, [str(each[4][0]) for each in found])
        pool = manager.connection_from_host(host, port, scheme)
        client = self

        class Connection(pool.ConnectionCls):  # type: ignore[name-defined,misc]
            response_class = _FinalResponse

            def connect(self) -> None:
                client._connect(self, super().connect, [] if manager.proxy else admitted)

            def getresponse(self) -> urllib3.BaseHTTPResponse:
                return client._received(super().getresponse())

        pool.ConnectionCls = Connection
        return pool

    def _seconds_left(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return min(seconds, 86_400)

    def _connect(self, connection: Any, connect: Callable[[], None], addresses: list[str]) -> None:
        """Connect to each address in turn. The request and the TLS check keep the host's name."""
        self.hang_up()
        name = connection.host
        if addresses:
            connection.server_hostname = name
        untried = addresses[::-1] or [name]
        while not connection.sock:
            # An address that never answers must leave time for the others.
            connection.timeout = self._seconds_left() / len(untried)
            connection.host = untried.pop()
            try:
                connect()
            except ConnectTimeoutError as error:  # urllib3 raises it for a refusal too.
                if not untried:
                    raise error.__cause__ or error from None
            finally:
                connection.host = name
        self._socket = socket.fromfd(connection.sock.fileno(), socket.AF_INET, socket.SOCK_STREAM)
        connection.sock.settimeout(self._seconds_left())

    def _received(self, response: urllib3.BaseHTTPResponse) -> urllib3.BaseHTTPResponse:
        # The jar reads only the headers, which urllib3's response exposes as urllib's does.
        self._cookies.extract_cookies(response, urllib.request.Request(self.url))  # type: ignore[arg-type]
        if location := response.get_redirect_location():
            response.headers["Location"] = self.resolve(location)
        if response.status >= 300:
            response.close()  # urllib3 would read its body to the end, whatever its size.
        with suppress(InvalidHeader):
            if (_RETRIES.get_retry_after(response) or 0) < self._seconds_left():
                return response
        response.headers.discard("Retry-After")
        return response


class _FinalResponse(http.client.HTTPResponse):
    """http.client reads past "100 Continue", but takes "103 Early Hints" for the answer."""

    def begin(self) -> None:
        super().begin()
        while 101 < self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


def _manager_for(url: str) -> urllib3.PoolManager:
    """A manager that goes through the proxy which the environment names for `url`, if any."""
    address, proxies = urlsplit(url), urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(address.netloc):
        return urllib3.PoolManager()
    server = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    if server.scheme not in ("http", "https"):
        hint = f"name an HTTP proxy in {address.scheme}_proxy, or the host in no_proxy"
        raise WikiError("fetch-failed", f"a {server.scheme} proxy cannot be used", hint)
    headers = urllib3.make_headers(proxy_basic_auth=_login(server))
    return urllib3.ProxyManager(server.geturl(), proxy_headers=headers)


def _is_same_server(first: SplitResult, other: SplitResult) -> bool:
    """Credentials may follow a move to https, but not to another host or port."""
    is_as_safe = other.scheme in (first.scheme, "https")
    return is_as_safe and (first.hostname, first.port) == (other.hostname, other.port)


def _login(address: SplitResult) -> str | None:
    """The URL's name and password, as the Latin-1 that urllib3 turns back into their bytes."""
    if not address.username and not address.password:
        return None
    return unquote(quote(f"{address.username}:{address.password or ''}", "%"), "latin-1")
