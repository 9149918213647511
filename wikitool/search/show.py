"""`show`: pages and source text, with revisions and backlinks, within a token limit."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from wikitool.defaults import SHOW_TOKENS
from wikitool.errors import WikiError
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.sections import find_sections
from wikitool.page.tokens import estimate
from wikitool.result import Result, sparse
from wikitool.search.addresses import address_of, page_part
from wikitool.search.documents import load
from wikitool.search.standing import Label, labels_of, labels_within, notice_of
from wikitool.search.tokens import size_of, usable
from wikitool.wiki.backlinks import pages_linking_to
from wikitool.wiki.blobs import revision
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.search.bearing import Bearing

_MOST_BACKLINKS = 8
_MOST_NAMED = 8
_MOST_LABELS = 12
# `#L` starts a little above its line. This makes it start with what follows the article.
_LINES_TO_THE_REST = 5
_SHARE_FOR_DIFFERING_CLAIMS = 0.15


@sparse
class Shown(NamedTuple):
    path: str
    heading: str
    rev: str | None
    backlinks: list[str]
    backlink_count: int
    untrusted: bool
    text: str
    # For a part of a long source, and otherwise None: the wiki's claims that it speaks of.
    bears_on: "list[Bearing] | None" = None
    notice: str = ""  # That the whole file is superseded, retracted or deprecated.
    labels: tuple[Label, ...] = ()  # On the first of its claims that are in doubt or disputed.
    label_count: int = 0

    @property
    def address(self) -> str:
        return f"{self.path}#{self.heading}" if self.heading else self.path


@dataclass
class Pages(Result):
    pages: list[Shown]
    cut: list[str]  # For each page that was cut, the command that continues it.


def show(
    wiki: WikiHandle,
    names: Sequence[str],
    tokens: int = SHOW_TOKENS,
    offset: int = 0,
) -> Pages:
    """A source page comes with its text. Short pages stay whole; long ones share the rest."""
    room = usable(tokens)
    snapshot = wiki.snapshot()
    warnings: list[str] = []
    wanted = (
        each
        for name in names
        for each in _resolve(snapshot, name, warnings, with_source=not offset)
    )
    whole = list({(each.path, each.heading): each for each in wanted}.values())
    if offset and (len(whole) > 1 or offset > len(whole[0].text)):
        raise WikiError(
            "bad-offset", "--offset continues one page, within its length", "copy the `next:` line"
        )
    whole = [each._replace(text=each.text[offset:]) for each in whole]
    offers = _offers(wiki, snapshot, whole, room)
    # Claims that differ are worth cutting the text for. The others get what room is left.
    spare = room * _SHARE_FOR_DIFFERING_CLAIMS
    while offers and offers[0][1].differs and (spare := spare - estimate(repr(offers[0][1]))) > 0:
        _add_offer(whole, *offers.pop(0))

    def attempt(kept: int) -> Pages | None:
        """The first `kept` pages, if their headings fit with some text."""
        left_out = [each.address for each in whole[kept:]]
        rest = f" # and {len(left_out) - _MOST_NAMED} more" * (len(left_out) > _MOST_NAMED)
        text_room = room
        # A few words of a single page are better than a refusal.
        while text_room > (30 * kept if kept > 1 else 3):
            result = _fitted(whole[:kept], text_room, offset, tokens)
            result.cut += (
                [shlex.join(["wikitool", "show", *left_out[:_MOST_NAMED]]) + rest]
                if left_out
                else []
            )
            result.warnings = warnings
            excess = size_of(result) - room
            if excess <= 0:
                return result
            text_room -= max(excess, text_room // 50)
        return None

    kept = min(len(whole), room // 30)
    while kept:
        if result := attempt(kept):
            for number, offer in (each for each in offers if each[0] < kept):
                fuller = replace(result, pages=list(result.pages))
                _add_offer(fuller.pages, number, offer)
                if size_of(fuller) > room:
                    break
                result = fuller
            return result
        if any(each.labels for each in whole):  # Their number must do.
            whole = [each._replace(labels=()) for each in whole]
        else:
            kept = kept * 4 // 5
    raise WikiError(
        "too-few-tokens", f"not even the names fit in {tokens} tokens", "raise --tokens"
    )


def _offers(
    wiki: WikiHandle, snapshot: Snapshot, pages: list[Shown], room: int
) -> "list[tuple[int, Bearing]]":
    """The claims that the parts of long sources speak of, each with its part's number."""
    parts = {number: page for number, page in enumerate(pages) if page.bears_on is not None}
    if not parts:
        return []
    from wikitool.search.bearing import bears_on
    from wikitool.search.index import Index
    from wikitool.search.near_claims import ClaimFinder

    finder = ClaimFinder(Index(wiki, snapshot, with_sources=False))
    offers = [
        (number, offer)
        for number, page in parts.items()
        for offer in bears_on(finder, snapshot, _start_of(page.text, room), stem(page.path))
    ]
    return sorted(offers, key=lambda each: not each[1].differs)


def _add_offer(pages: list[Shown], number: int, offer: "Bearing") -> None:
    pages[number] = pages[number]._replace(bears_on=[*(pages[number].bears_on or []), offer])


def _resolve(snapshot: Snapshot, name: str, warnings: list[str], with_source: bool) -> list[Shown]:
    path, heading = address_of(snapshot, name)
    heading, text = heading.strip(), load(snapshot, path)
    source = snapshot.sources.get(path) if snapshot.is_page(path) else None
    raw = source.raw if source else ""
    has_source = snapshot.is_raw(raw) and raw in snapshot.files
    if has_source and heading and not _is_in_page(text.page, heading):
        text = load(snapshot, path := raw)  # `ID#Section` means a section of the source itself.
        has_source = False
    if text.problem:
        warnings.append(f"{path}: {text.problem}")
    is_of_a_long_source = False
    if text.extracted:
        from wikitool.search.source_parts import source_part
        from wikitool.sources.sections import Sectioning

        is_of_a_long_source = Sectioning(text.extracted).is_long
        shown = source_part(path, text.extracted, text.page, heading)
    else:
        shown = page_part(path, text.page, heading)
    shown = shown.removeprefix("\ufeff").replace("\r\n", "\n").replace("\f", "\n")
    if not heading and text.extracted and (end := text.extracted.article_end):
        line = shown.count("\n", 0, end) + 1
        shown = f"{shown[:end]}\n\n[the rest of the page: #L{line + _LINES_TO_THE_REST}]"
    if text.ocr_pages:
        # Each page says so too, but what is shown may start in the middle of one.
        warnings.append(f"{path}: holds OCR text, which may differ from the picture")
    backlinks = [page for page in pages_linking_to(snapshot, {path}) if page != path]
    rev = revision(snapshot.revisions[path]) if path in snapshot.revisions else None
    found = [
        Shown(
            path, heading, rev, backlinks[:_MOST_BACKLINKS], len(backlinks), text.is_source, shown
        )
    ]
    labels = labels_of(snapshot, path)
    if labels and heading:
        whole = text.page.text.replace("\r\n", "\n")
        if (at := whole.find(shown.strip())) >= 0:
            labels = labels_within(labels, whole.count("\n", 0, at) + 1, shown.strip())
    found = [
        found[0]._replace(
            notice=notice_of(snapshot, path),
            labels=tuple(labels[:_MOST_LABELS]),
            label_count=len(labels),
        )
    ]
    if is_of_a_long_source:
        found = [found[0]._replace(bears_on=[])]
    if with_source and not heading and has_source:
        found += _resolve(snapshot, raw, warnings, with_source=False)
    return found


def _is_in_page(page: Page, heading: str) -> bool:
    is_line = re.fullmatch(r"L[0-9]+", heading)
    return bool(is_line or find_sections(page.sections, heading, loosely=True))


def _fitted(pages: list[Shown], room: int, offset: int, tokens: int) -> Pages:
    fitted = dict(enumerate(pages))
    cut = {}
    for done, (number, page) in enumerate(
        sorted(fitted.items(), key=lambda each: len(each[1].text))
    ):
        text = _start_of(page.text, room // (len(pages) - done))
        room -= estimate(text)
        if len(text) < len(page.text):
            fitted[number] = page._replace(text=text)
            more = [
                "--offset",
                str(offset + len(text)),
                *["--tokens", str(tokens)] * (tokens != SHOW_TOKENS),
            ]
            cut[number] = shlex.join(["wikitool", "show", page.address, *more])
    return Pages(list(fitted.values()), [cut[number] for number in sorted(cut)])


def _start_of(text: str, room: int) -> str:
    """Cut the text to what fits, at a line end if one is near."""
    end = min(len(text), 8 * room)
    while (size := estimate(text[:end])) > room:
        end = min(end - 1, end * room // size)
    if end == len(text):
        return text
    return text[
        : text.rfind("\n", end * 3 // 4, end) + 1 or text.rfind(" ", end * 3 // 4, end) + 1 or end
    ]
