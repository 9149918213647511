"""Turn what was named on the command line into the files to ingest."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.secrets import public_url
from wikitool.result import some
from wikitool.sources.slack import is_slack_day, speakers_of
from wikitool.wiki.snapshot import Snapshot

_URL = regex(r"[A-Za-z][A-Za-z0-9+.-]+://")
# A response's header, and the header that sends its value back in a conditional request.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

Progress = Callable[[int, int, str], None]


class Content(NamedTuple):
    data: bytes
    name: str  # A file name. Empty if the input has no meaningful one.
    resource: str = ""
    declared_encoding: str | None = None
    in_place: str = ""  # Its path, if it lies in a source root already.
    file: Path | None = None  # Where it was read from.
    final_url: str = ""  # Where its `resource` redirected to.
    speakers: tuple[str, ...] = ()  # For a chat, each as "ID NAME".
    folder: Path | None = None  # The folder that was named, if the file was found in one.
    conditions: tuple[tuple[str, str], ...] = ()  # The headers for a later conditional request.
    is_named_by_user: bool = True  # False if `sources refresh` found it.


class Input(NamedTuple):
    label: str
    read: Callable[[], Content]


def inputs(
    root: Path,
    wiki: Snapshot,
    given: Sequence[str],
    stdin: Callable[[int], bytes],
    warn: Callable[[str], None],
) -> Iterator[Input]:
    limits = wiki.settings.limits
    for each in dict.fromkeys(given):
        if each == "-":
            yield Input("standard input", partial(_from_stdin, stdin, limits.source_bytes))
        elif _URL.match(each):
            yield Input(public_url(each), partial(from_url, each, wiki))
        else:
            # `status` prints paths relative to the wiki's root, and they work from any folder.
            from_root = not os.path.lexists(each) and (each in wiki.files or (root / each).is_dir())
            path = root / each if from_root else Path(each)
            if os.path.isdir(path):
                yield from _from_folder(root, wiki, path, each, warn)
            else:
                yield Input(each, partial(from_file, root, wiki, path))


def _from_folder(
    root: Path, wiki: Snapshot, folder: Path, label: str, warn: Callable[[str], None]
) -> Iterator[Input]:
    found = files_in(root, wiki, folder, lambda warning: warn(f"{label}: {warning}"))
    if not found:
        yield Input(label, _empty_folder)
    for path, is_named in found:
        read = partial(from_file, root, wiki, folder / path, is_named, folder)
        yield Input(f"{label.rstrip('/')}/{path}", read)


def files_in(
    root: Path, wiki: Snapshot, folder: Path, warn: Callable[[str], None] = lambda warning: None
) -> list[tuple[str, bool]]:
    """The relative path of each file to ingest from a folder, and whether to keep its name."""
    from wikitool.sources.units import list_folder

    listing = list_folder(folder)
    if ignored := [path for path in listing.ignored if "/." not in f"/{path}"]:
        warn(f"left out {some(ignored)}, which git ignores; name a file to ingest it")
    paths = [file.path for file in listing.files if "/." not in f"/{file.path}"]
    if root.is_relative_to(top := folder.resolve()):
        # A folder that holds the wiki must not bring in the wiki's pages and settings.
        inner = {path: _relative_to(root, top / path) for path in paths}
        paths = [path for path in paths if not inner[path] or wiki.is_raw(inner[path])]
    found = [(path, True) for path in paths]
    for box in (bundle.path for bundle in listing.whole_folders if bundle.kind == "maildir"):
        messages = (m for m in sorted((folder / box).rglob("*")) if m.parent.name in ("cur", "new"))
        found += [(str(message.relative_to(folder)), False) for message in messages]
    return found


def _empty_folder() -> Content:
    hint = "hidden files and symlinks are passed over"
    raise WikiError("empty", "the folder holds no files", hint)


def from_file(
    root: Path, wiki: Snapshot, path: Path, is_named: bool = True, folder: Path | None = None
) -> Content:
    limit = wiki.settings.limits.source_bytes
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            hint = "pipe it to `wikitool ingest -`"
            raise WikiError("not-a-file", "it is not a regular file", hint)
        _check_size(status.st_size, limit)
        data = path.read_bytes()
    except OSError as error:
        raise WikiError("cannot-read", str(error.strerror), "check the path") from None
    inner = _relative_to(root, path.resolve())
    in_place = inner if inner in wiki.files and wiki.is_raw(inner) else ""
    name = path.name if is_named else ""
    content = Content(data, name, in_place=in_place, file=path, folder=folder)
    if not is_slack_day(path, data):
        return content
    is_in_raw_root = os.path.dirname(in_place) in wiki.settings.raw
    name = path.name if is_in_raw_root else f"{path.resolve().parent.name} {path.name}"
    return content._replace(name=name, speakers=speakers_of(path, data))


def _from_stdin(read: Callable[[int], bytes], limit: int) -> Content:
    data = read(limit + 1)
    _check_size(len(data), limit)
    return Content(data, "")


def from_url(
    url: str, wiki: Snapshot, conditions: Mapping[str, str] | None = None, only_public: bool = False
) -> Content:
    from wikitool.sources.fetch import fetch

    limits = wiki.settings.limits
    data, name, resource, final_url, headers = fetch(
        url,
        max_bytes=limits.source_bytes,
        seconds=limits.fetch_seconds,
        headers=conditions,
        only_public=only_public,
    )
    echoed = tuple((new, str(headers[old])) for old, new in _CONDITIONS.items() if headers[old])
    charset = headers.get_content_charset()
    return Content(data, name, resource, charset, final_url=final_url, conditions=echoed)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        cause = f"it is larger than {limit} bytes ([limits] source_bytes)"
        raise WikiError("too-large", cause, "split it, or raise [limits] source_bytes")


def _relative_to(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
