"""The CommonMark parser's events for a page, with offsets into the page's text."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyromark

from wikitool.lazy import regex
from wikitool.page.model import Page
from wikitool.web.render.obsidian import Extra, Kind

_OPTIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
)
# Literal characters that the parser would take for markup: a `$` that `Page.prose` does not count
# as a formula's, a single `~` (only `~~` strikes out), and the `*` in `3*4`. It gets stand-ins.
_PLAIN_SIGN = regex(r"(?<!\\)\$|(?<![\\~])~(?!~)|(?<=\d)\*(?=\d)")
_STAND_INS = {"$": "\u2e3d", "~": "\u2e3e", "*": "\u2e3c"}
_RESTORED = {ord(stand_in): sign for sign, stand_in in _STAND_INS.items()}
_LIKE_WORDS = (Kind.WIKILINK, Kind.EMBED, Kind.FORMULA)
_BEYOND_ASCII = regex(r"[^\0-\x7f]")


class Event(NamedTuple):
    step: str  # "Start", "End", or the name of a leaf, such as "Text".
    tag: str  # What starts or ends.
    details: Any
    start: int
    end: int


def events(page: Page, extras: Sequence[Extra]) -> Iterator[Event]:
    """Parse a page. Adjacent text that needs no unescaping is joined into a "Verbatim" event."""
    text = _masked_body(page, extras)
    found: list[Any] = list(pyromark.events_with_range(text, options=_OPTIONS))
    offsets = _offsets(text, found, page.body_start)
    run: tuple[int, int] | None = None
    for raw, span in found:
        start, end = offsets[span["start"]], offsets[span["end"]]
        step, details = _name_and_details(raw)
        if step == "Text" and details == text[start - page.body_start : end - page.body_start]:
            if run and run[1] != start:
                yield Event("Verbatim", "", None, *run)
                run = None
            run = (run[0] if run else start, end)
            continue
        if run:
            yield Event("Verbatim", "", None, *run)
            run = None
        tag, details = _name_and_details(details) if step in ("Start", "End") else ("", details)
        yield Event(step, tag, details, start, end)


def block_at(page: Page, extras: Sequence[Extra], offset: int, takes_item: bool) -> Event | None:
    """The top-level block at an offset or, with `takes_item`, the innermost list item there."""
    starts = (each for each in events(page, extras) if each.step == "Start")
    holders = [each for each in starts if each.start <= offset < each.end]
    items = [each for each in holders if each.tag == "Item" and takes_item]
    return next(iter(items[-1:] or holders), None)


def restored(text: str) -> str:
    """Turn the stand-ins in an event's text back into the page's own characters."""
    return text.translate(_RESTORED)


def _name_and_details(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _masked_body(page: Page, extras: Sequence[Extra]) -> str:
    """The body with each extra overwritten by letters or commas, so emphasis round it works."""
    body = list(page.body.replace("\ufeff", " "))
    for sign in _PLAIN_SIGN.finditer(page.prose):
        body[sign.start()] = _STAND_INS[sign[0]]
    for start, end, kind, *_ in extras:
        filler = "x" if kind in _LIKE_WORDS else ","
        body[start - page.body_start : end - page.body_start] = filler * (end - start)
    return "".join(body).encode(errors="replace").decode()


def _offsets(text: str, found: Sequence[Any], shift: int) -> dict[int, int]:
    """Map the parser's byte offsets in the body to character offsets in the page."""
    wanted = sorted({offset for _, span in found for offset in span.values()})
    if not _BEYOND_ASCII.search(text):
        return {offset: offset + shift for offset in wanted}
    data, offsets, last = text.encode(), {}, 0
    for offset in wanted:
        shift += len(data[last:offset].decode())
        offsets[offset], last = shift, offset
    return offsets
