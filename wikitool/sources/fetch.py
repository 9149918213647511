"""Download a source over HTTP, within a limit of size and one of time."""

import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from email.message import Message
from http.client import InvalidURL, responses
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from urllib3 import BaseHTTPResponse, exceptions

from wikitool.errors import WikiError
from wikitool.page.secrets import public_url, redact
from wikitool.sources.formats import suffix_for
from wikitool.sources.formats.registry import format_of_suffix, promised_kind
from wikitool.sources.formats.sniff import suffix_of
from wikitool.sources.http_client import DOWNLOAD_IT, Client
from wikitool.sources.wrong_pages import refresh_target

_MOST_REFRESHES = 10
_ZLIB_CODINGS = ("gzip", "x-gzip", "deflate")
_GZIP = 0x1F  # Its first byte.
_CHUNK_BYTES = 8192  # Each may unpack to a thousand times its size.
_SCRIPT_SUFFIXES = (".php", ".asp", ".aspx", ".jsp", ".cgi")


class Gone(WikiError):
    """The server says that it has no such document."""


class Download(NamedTuple):
    data: bytes
    name: str
    url: str  # As asked for, since a redirect's may expire.
    final_url: str  # After all redirects.
    headers: Message  # Of the last answer.


def fetch(
    url: str,
    *,
    max_bytes: int,
    seconds: float,
    headers: Mapping[str, str] | None = None,
    only_public: bool = False,
) -> Download:
    """Get `url`. If `headers` hold a condition, an unchanged source is the error `not-modified`."""
    url = url.strip()
    client = Client(url, seconds, headers or {}, only_public)
    outcome: Future[Download] = Future()

    def work() -> None:
        try:
            outcome.set_result(_download(client, url, max_bytes))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's timeout restarts with every byte, and a name look-up has none.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(min(seconds, threading.TIMEOUT_MAX))
    except (WikiError, OSError, ValueError, InvalidURL, zlib.error, exceptions.HTTPError) as error:
        failure = _explained(error, seconds)
        message = redact(f"cannot fetch {public_url(url)}: {failure.message}")
        raise type(failure)(failure.code, message, failure.hint) from None
    finally:
        client.hang_up()


def _download(client: Client, url: str, max_bytes: int) -> Download:
    """urllib3 follows a server's redirects. Those that a page orders are followed here."""
    visited = [url]
    while len(visited) <= _MOST_REFRESHES:
        response = client.get(visited[-1])
        data = _body(response, max_bytes)
        target = refresh_target(data, response.headers.get("Refresh"))
        # A page that reloads itself is read twice, since the first answer may only set a cookie.
        if not target or client.resolve(target) in visited[1:]:
            headers = Message()
            for field, value in response.headers.items():
                headers[field] = value
            name = _name(client.url, headers, data)
            return Download(data, name, public_url(url), public_url(client.url), headers)
        visited.append(client.resolve(target))
    raise WikiError("fetch-failed", "it redirects too many times", DOWNLOAD_IT)


def _body(response: BaseHTTPResponse, max_bytes: int) -> bytes:
    if not 200 <= response.status < 206:
        code = "not-modified" if response.status == 304 else "fetch-failed"
        cause = f"the server answered {response.status} {responses.get(response.status, '')}"
        error = Gone if response.status in (404, 410) else WikiError
        raise error(code, cause.strip(), DOWNLOAD_IT)
    cause = f"it is larger than [limits] source_bytes ({max_bytes:,})"
    too_large = WikiError("too-large", cause, "raise [limits] source_bytes in wikitool.toml")
    if (response.length_remaining or 0) > max_bytes:
        raise too_large
    is_packed = response.headers.get("Content-Encoding", "").lower() in _ZLIB_CODINGS
    chunks = response.stream(_CHUNK_BYTES, decode_content=not is_packed)
    data = bytearray()
    for chunk in _unpacked(chunks) if is_packed else chunks:
        data += chunk
        if len(data) > max_bytes:
            raise too_large
    return bytes(data)


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """urllib3 does not notice a cut-off stream, and without a length nothing else shows it."""
    member = None
    for packed in chunks:
        while packed:
            if member is None or member.eof:
                if member and packed[0] != _GZIP:
                    return  # Only another gzip member counts after the end.
                # Some servers send "deflate" without zlib's header.
                has_header = packed[0] == _GZIP or packed[0] & 0xF == zlib.DEFLATED
                member = zlib.decompressobj(32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
            yield member.decompress(packed)
            packed = member.unused_data
    if member and not member.eof:
        raise exceptions.ProtocolError


def _explained(error: BaseException, seconds: float) -> WikiError:
    if isinstance(error, exceptions.MaxRetryError) and error.reason:
        error = error.reason
    match error:
        case WikiError():
            return error
        case TimeoutError() | exceptions.ReadTimeoutError():
            cause = f"it took longer than [limits] fetch_seconds ({seconds:g})"
            hint = "raise [limits] fetch_seconds in wikitool.toml"
            return WikiError("fetch-timeout", cause, hint)
        case exceptions.ProxyError():
            cause = f"the proxy failed: {_explained(error.original_error, seconds).message}"
        case exceptions.ProtocolError(args=[_, OSError() as reason]):
            cause = str(reason)
        case exceptions.ResponseError():
            cause = "it redirects too many times"
        case OSError() | exceptions.SSLError():
            cause = str(error)
        case ValueError() | InvalidURL():
            # These quote the part that they could not parse, which may be a password.
            return WikiError("bad-url", "it is not a valid URL", DOWNLOAD_IT)
        case _:
            cause = "the answer was garbled, or the connection closed early"
    return WikiError("fetch-failed", cause, DOWNLOAD_IT)


def _name(url: str, headers: Message, data: bytes) -> str:
    address = urlsplit(url)
    path = (headers.get_filename() or unquote(address.path)).replace("\\", "/")
    name = redact(path.rstrip("/").rpartition("/")[2]).replace("*", "").strip(". ")
    name = "".join(filter(str.isprintable, name))
    fitting = suffix_for(data, headers.get("Content-Type"))
    if not name:
        return f"{address.hostname}{fitting}"
    given = suffix_of(name)
    claimed = format_of_suffix(given)
    # Plain text could be anything, so its own name knows best: notes.md, data.csv, setup.py.
    is_plain = fitting in (".txt", ".md") or (fitting, given) == (".json", ".ipynb")
    keeps_name = is_plain and given[1:2].isalpha() and given not in _SCRIPT_SUFFIXES
    if given == fitting or (claimed and claimed == format_of_suffix(fitting)):
        return name
    if keeps_name and not promised_kind(given):
        return name
    return (name[: -len(given)] if claimed or given in _SCRIPT_SUFFIXES else name) + fitting
