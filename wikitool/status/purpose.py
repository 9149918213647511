"""What the wiki is for, in its owner's words."""

from collections.abc import Iterator

from wikitool.lazy import regex
from wikitool.page.decoding import decode
from wikitool.page.secrets import redact
from wikitool.result import clipped
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.roles import PURPOSE_FILE
from wikitool.wiki.snapshot import Snapshot

_LONGEST_OPENING = 400
# Other tools' wikis say it under a heading of their instructions.
_SCHEMAS = ("schema.md", "agents.md", "claude.md")
_HEADING = regex(r"(?i)[\W\d]*(?:(?:wiki |project )?purpose|goals?|domain|zweck|目的)\W*")
_UNDERLINE = regex(r" {0,3}(?:=+|-{2,}) *")
_UNSHOWN = regex(r"(?s)\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)")


def purpose_of(snapshot: Snapshot) -> str:
    """The opening of `purpose.md`, on one line. Empty until the owner has written one."""
    return clipped(redact(next(filter(None, _openings(snapshot)), "")), _LONGEST_OPENING)


def _openings(snapshot: Snapshot) -> Iterator[str]:
    for name in (PURPOSE_FILE, *_SCHEMAS):
        homes = ("", snapshot.settings.home) if name in _SCHEMAS else ("",)
        for path in snapshot.files_named(name):
            if path[: -len(name)] in homes and snapshot.has_bytes(path):
                yield _opening(snapshot, path, is_whole=name == PURPOSE_FILE)


def _opening(snapshot: Snapshot, path: str, is_whole: bool) -> str:
    """The purpose's first paragraph. The page parser is not used, as it is slow to import."""
    lines = _text(snapshot, path).split("\n")
    if not is_whole:
        headings = (at for at, line in enumerate(lines) if line.startswith("#"))
        start = next((at for at in headings if _HEADING.fullmatch(lines[at])), len(lines))
        lines = lines[start + 1 :]
    words: list[str] = []
    headings_met = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_heading = line.startswith("#") or bool(_UNDERLINE.fullmatch(following))
        # What stands under a later heading, such as what the wiki leaves out, is no purpose.
        if is_heading and not _HEADING.fullmatch(line) and (headings_met or not is_whole):
            break
        headings_met += is_heading
        if line.strip() and not is_heading and not _UNDERLINE.fullmatch(line):
            words += line.lstrip("> ").split()
        elif words and not words[-1].endswith(":"):  # A list may follow.
            break
    return " ".join(words)


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        text = decode(snapshot.read_page(path))[0]
    except (OSError, TooLarge):
        return ""
    return _UNSHOWN.sub("", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
