"""Download a source over HTTP, within a limit of size and one of time."""

import base64
import contextlib
import http.client
import socket
import threading
import time
import urllib.request
import zlib
from concurrent.futures import Future
from email.message import Message
from typing import Any, NamedTuple
from urllib.parse import SplitResult, quote, unquote, unquote_to_bytes, urljoin, urlsplit

from wikitool import __version__
from wikitool.errors import WikiError
from wikitool.formats import suffix_for
from wikitool.formats.registry import format_of_suffix, is_binary_document
from wikitool.formats.sniff import suffix_of
from wikitool.page.secrets import public_url, redact
from wikitool.sources.wrong_pages import refresh_target

_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 10
_URL_MARKS = "%/:?@&=+$,;!*'()[]#~"
_SCRIPT_SUFFIXES = (".php", ".asp", ".aspx", ".jsp", ".cgi")
_DOWNLOAD_IT = "check the address, or download the file yourself and ingest that"


class Download(NamedTuple):
    data: bytes
    name: str
    url: str
    encoding: str | None  # As the server declares it.
    final_url: str  # After all redirects.


def fetch(url: str, *, max_bytes: int, seconds: float) -> Download:
    """Get `url`. The result holds the address as asked for, since a redirect's may expire."""
    transfer = _Transfer(url, max_bytes, seconds)
    outcome: Future[Download] = Future()

    def work() -> None:
        try:
            outcome.set_result(transfer.run())
        except Exception as error:
            outcome.set_exception(error)

    # A socket's timeout restarts with every byte, and a name look-up has none.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(min(seconds, threading.TIMEOUT_MAX))
    except TimeoutError:
        raise transfer.too_slow() from None
    finally:
        transfer.hang_up()


class _Handler(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    """Remembers its connections, so that another thread can cut them."""

    def __init__(self) -> None:
        super().__init__()
        self.connections: list[http.client.HTTPConnection] = []

    def do_open(self, http_class: Any, req: Any, **options: Any) -> http.client.HTTPResponse:
        def connect(host: str, /, **arguments: Any) -> http.client.HTTPConnection:
            self.connections.append(http_class(host, **arguments))
            return self.connections[-1]

        return super().do_open(connect, req, **options)


class _Transfer:
    def __init__(self, url: str, max_bytes: int, seconds: float) -> None:
        self._url = url.strip()
        self._public_url = public_url(self._url)
        self._max_bytes = max_bytes
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._handler = _Handler()
        # The default opener would also follow a redirect to ftp:, with the same headers.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler())
        # Some servers redirect until a cookie comes back. The jar lasts for this one transfer.
        self._opener.add_handler(urllib.request.HTTPCookieProcessor())
        self._opener.add_handler(self._handler)

    def run(self) -> Download:
        try:
            return self._follow_redirects()
        except (ValueError, http.client.InvalidURL):
            # These quote the part that they could not parse, which may be a password.
            raise self._error("bad-url", "it is not a valid URL", _DOWNLOAD_IT) from None
        except (OSError, http.client.HTTPException, zlib.error) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self.too_slow() from None
            said = str(cause) if isinstance(cause, OSError | str) else "the answer was garbled"
            raise self._error("fetch-failed", said, _DOWNLOAD_IT) from None

    def hang_up(self) -> None:
        for connection in self._handler.connections:
            if sock := connection.sock:
                with contextlib.suppress(OSError):
                    sock.shutdown(socket.SHUT_RDWR)

    def too_slow(self) -> WikiError:
        cause = f"it took longer than [limits] fetch_seconds ({self._seconds:g})"
        return self._error("fetch-timeout", cause, "raise [limits] fetch_seconds in wikitool.toml")

    def _too_large(self) -> WikiError:
        cause = f"it is larger than [limits] source_bytes ({self._max_bytes:,})"
        return self._error("too-large", cause, "raise [limits] source_bytes in wikitool.toml")

    def _error(self, code: str, cause: str, hint: str) -> WikiError:
        return WikiError(code, redact(f"cannot fetch {self._public_url}: {cause}"), hint)

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self.too_slow()
        return left

    def _follow_redirects(self) -> Download:
        first = address = urlsplit(self._url)
        for _ in range(_MOST_REDIRECTS + 1):
            if address.scheme not in ("http", "https") or not address.hostname:
                cause = "it is not" if address is first else "it redirects to what is not"
                raise self._error("bad-url", f"{cause} an http or https URL", _DOWNLOAD_IT)
            request = _request(address, first if _same_server(first, address) else address)
            with self._opener.open(request, timeout=min(self._time_left(), 86_400)) as response:
                location = response.headers.get("Location")
                if response.status not in _REDIRECTS or not location:
                    data = self._body(response)
                    location = refresh_target(data, response.headers.get("Refresh"))
                    if not location:
                        name = _name(address, response.headers, data)
                        charset = response.headers.get_content_charset()
                        final_url = public_url(request.full_url)
                        return Download(data, name, self._public_url, charset, final_url)
            # http.client reads headers as Latin-1, so this restores the bytes that were sent.
            location = quote(location, _URL_MARKS, "latin-1")
            address = urlsplit(urljoin(request.full_url, location))
        raise self._error("fetch-failed", "it redirects too many times", _DOWNLOAD_IT)

    def _body(self, response: http.client.HTTPResponse) -> bytes:
        if not 200 <= response.status < 300:
            phrase = http.client.responses.get(response.status, "")
            cause = f"the server answered {response.status} {phrase}".strip()
            raise self._error("fetch-failed", cause, _DOWNLOAD_IT)
        if (response.length or 0) > self._max_bytes:
            raise self._too_large()
        # Some servers compress although they were not asked to.
        is_packed = response.headers.get("Content-Encoding", "").lower() in ("gzip", "deflate")
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if is_packed else None
        data = bytearray()
        while not (unpacker and unpacker.eof) and (chunk := response.read1(1 << 16)):
            room = self._max_bytes + 1 - len(data)
            data += unpacker.decompress(chunk, room) if unpacker else chunk
            if len(data) > self._max_bytes:
                raise self._too_large()
            self._time_left()
        if not unpacker.eof if unpacker else response.length:
            raise self._error("fetch-failed", "the connection closed early", "try again")
        return bytes(data)


def _same_server(first: SplitResult, other: SplitResult) -> bool:
    """Credentials may follow a move to https, but not to another host or port."""
    is_as_safe = other.scheme in (first.scheme, "https")
    return is_as_safe and (first.hostname, first.port) == (other.hostname, other.port)


def _request(address: SplitResult, login: SplitResult) -> urllib.request.Request:
    host = address.netloc.rpartition("@")[2].encode("idna").decode("ascii")
    path, query = quote(address.path, _URL_MARKS), quote(address.query, _URL_MARKS)
    headers = {"User-Agent": f"wikitool/{__version__}", "Accept": "*/*"}
    if login.username or login.password:
        pair = unquote_to_bytes(f"{login.username}:{login.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(pair).decode('ascii')}"
    url = SplitResult(address.scheme, host, path, query, "").geturl()
    return urllib.request.Request(url, headers=headers)


def _name(address: SplitResult, headers: Message, data: bytes) -> str:
    path = (headers.get_filename() or unquote(address.path)).replace("\\", "/")
    name = redact(path.rstrip("/").rpartition("/")[2]).replace("*", "").strip(". ")
    name = "".join(filter(str.isprintable, name))
    fitting = suffix_for(data, headers.get("Content-Type"))
    if not name:
        return f"{address.hostname}{fitting}"
    given = suffix_of(name)
    claimed = format_of_suffix(given)
    is_document = claimed is not None and is_binary_document(claimed)
    # Plain text could be anything, so its own name knows best: notes.md, data.csv, setup.py.
    is_plain = fitting in (".txt", ".md") or (fitting, given) == (".json", ".ipynb")
    keeps_name = is_plain and given[1:2].isalpha() and given not in _SCRIPT_SUFFIXES
    if given == fitting or (claimed and claimed == format_of_suffix(fitting)):
        return name
    if keeps_name and not is_document:
        return name
    return (name[: -len(given)] if claimed or given in _SCRIPT_SUFFIXES else name) + fitting
