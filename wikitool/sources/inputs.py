"""Turn what was named on the command line into the files to ingest."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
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


class Content(NamedTuple):
    data: bytes
    name: str  # A file name; empty when the input has no telling one.
    resource: str = ""
    declared_encoding: str | None = None
    in_place: str = ""  # Its path, if it lies in a source root already.
    file: Path | None = None  # Where it was read from.
    final_url: str = ""  # Where its `resource` redirected to.
    speakers: tuple[str, ...] = ()  # As `Original` has them.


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
            yield Input(public_url(each), partial(_from_url, each, wiki))
        else:
            # A path that `status` printed works from any folder.
            path = Path(each) if os.path.lexists(each) or each not in wiki.files else root / each
            path = root / each if not os.path.lexists(path) and (root / each).is_dir() else path
            if os.path.isdir(path):
                yield from _from_folder(root, wiki, path, each, warn)
            else:
                yield Input(each, partial(_from_file, root, wiki, path))


def _from_folder(
    root: Path, wiki: Snapshot, folder: Path, label: str, warn: Callable[[str], None]
) -> Iterator[Input]:
    from wikitool.sources.units import list_folder

    listing = list_folder(folder)
    if ignored := [path for path in listing.ignored if "/." not in f"/{path}"]:
        warn(f"{label}: left out {some(ignored)}, which git ignores; name a file to ingest it")
    paths = [file.path for file in listing.files if "/." not in f"/{file.path}"]
    found = [(path, True) for path in paths if not _is_the_wikis_own(root, wiki, folder, path)]
    for box in (bundle.path for bundle in listing.whole_folders if bundle.kind == "maildir"):
        messages = (m for m in sorted((folder / box).rglob("*")) if m.parent.name in ("cur", "new"))
        found += [(str(message.relative_to(folder)), False) for message in messages]
    if not found:
        yield Input(label, _empty_folder)
    for path, is_named in found:
        yield Input(
            f"{label.rstrip('/')}/{path}", partial(_from_file, root, wiki, folder / path, is_named)
        )


def _is_the_wikis_own(root: Path, wiki: Snapshot, folder: Path, path: str) -> bool:
    """A folder that holds the wiki must not bring in the wiki's pages and settings."""
    top = folder.resolve()
    inner = _inside(root, top / path) if root.is_relative_to(top) else ""
    return bool(inner) and not wiki.is_raw(inner)


def _empty_folder() -> Content:
    raise WikiError(
        "empty", "the folder holds no files", "hidden files and symlinks are passed over"
    )


def _from_file(root: Path, wiki: Snapshot, path: Path, is_named: bool = True) -> Content:
    limit = wiki.settings.limits.source_bytes
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WikiError(
                "not-a-file", "it is not a regular file", "pipe it to `wikitool ingest -`"
            )
        _check_size(status.st_size, limit)
        data = path.read_bytes()
    except OSError as error:
        raise WikiError("cannot-read", str(error.strerror), "check the path") from None
    inner = _inside(root, path.resolve())
    in_place = inner if inner in wiki.files and wiki.is_raw(inner) else ""
    content = Content(data, path.name if is_named else "", in_place=in_place, file=path)
    if not is_slack_day(path, data):
        return content
    is_loose = os.path.dirname(in_place) in wiki.settings.raw
    name = path.name if is_loose else f"{path.resolve().parent.name} {path.name}"
    return content._replace(name=name, speakers=speakers_of(path, data))


def _from_stdin(read: Callable[[int], bytes], limit: int) -> Content:
    data = read(limit + 1)
    _check_size(len(data), limit)
    return Content(data, "")


def _from_url(url: str, wiki: Snapshot) -> Content:
    from wikitool.sources.fetch import fetch

    limits = wiki.settings.limits
    download = fetch(url, max_bytes=limits.source_bytes, seconds=limits.fetch_seconds)
    data, name, resource, final_url, headers = download
    return Content(data, name, resource, headers.get_content_charset(), final_url=final_url)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        hint = "split it, or raise [limits] source_bytes"
        raise WikiError(
            "too-large", f"it is larger than {limit} bytes ([limits] source_bytes)", hint
        )


def _inside(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
