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
    url: str  # The one that was asked for, since the URL of a redirect may expire.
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

    # A thread bounds the total time: a socket's timeout restarts with each byte, and DNS has none.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(min(seconds, threading.TIMEOUT_MAX))
    except (WikiError, OSError, ValueError, InvalidURL, zlib.error, exceptions.HTTPError) as error:
        failure = _as_wiki_error(error, seconds)
        message = redact(f"cannot fetch {public_url(url)}: {failure.message}")
        raise type(failure)(failure.code, message, failure.hint) from None
    finally:
        client.hang_up()


def _download(client: Client, url: str, max_bytes: int) -> Download:
    """Get `url`, following `Refresh` headers and tags. urllib3 follows HTTP redirects itself."""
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
            name = _file_name(client.url, headers, data)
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
    is_compressed = response.headers.get("Content-Encoding", "").lower() in _ZLIB_CODINGS
    chunks = response.stream(_CHUNK_BYTES, decode_content=not is_compressed)
    data = bytearray()
    for chunk in _decompressed(chunks) if is_compressed else chunks:
        data += chunk
        if len(data) > max_bytes:
            raise too_large
    return bytes(data)


def _decompressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Decompress a body, and raise if it is cut off, which urllib3's decoder would not notice."""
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


def _as_wiki_error(error: BaseException, seconds: float) -> WikiError:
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
            cause = f"the proxy failed: {_as_wiki_error(error.original_error, seconds).message}"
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


def _file_name(url: str, headers: Message, data: bytes) -> str:
    address = urlsplit(url)
    path = (headers.get_filename() or unquote(address.path)).replace("\\", "/")
    name = redact(path.rstrip("/").rpartition("/")[2]).replace("*", "").strip(". ")
    name = "".join(filter(str.isprintable, name))
    sniffed = suffix_for(data, headers.get("Content-Type"))
    if not name:
        return f"{address.hostname}{sniffed}"
    given = suffix_of(name)
    claimed = format_of_suffix(given)
    # Plain text could be anything, so it keeps the name that it came with: data.csv, setup.py.
    is_plain = sniffed in (".txt", ".md") or (sniffed, given) == (".json", ".ipynb")
    keeps_name = is_plain and given[1:2].isalpha() and given not in _SCRIPT_SUFFIXES
    if given == sniffed or (claimed and claimed == format_of_suffix(sniffed)):
        return name
    if keeps_name and not promised_kind(given):
        return name
    return (name[: -len(given)] if claimed or given in _SCRIPT_SUFFIXES else name) + sniffed
