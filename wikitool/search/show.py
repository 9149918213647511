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
from wikitool.search.documents import Text, load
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
_LEAST_TEXT = 30  # In tokens, for each page.
# `#L` shows a few lines above its own. This is added so that it starts after the article.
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
    wiki: WikiHandle, names: Sequence[str], tokens: int = SHOW_TOKENS, offset: int = 0
) -> Pages:
    """A source page comes with its text. Short pages stay whole; long ones share the rest."""
    room = usable(tokens)
    snapshot = wiki.snapshot()
    warnings: list[str] = []
    named = [each for name in names for each in _resolve(snapshot, name, warnings, not offset)]
    whole = list({(each.path, each.heading): each for each in named}.values())
    if offset and (len(whole) > 1 or offset > len(whole[0].text)):
        message = "--offset continues one page, within its length"
        raise WikiError("bad-offset", message, "copy the `next:` line")
    whole = [each._replace(text=each.text[offset:]) for each in whole]
    offers = _bearings(wiki, snapshot, whole, room)
    # Claims that differ are worth cutting the text for. The others get what room is left.
    spare = room * _SHARE_FOR_DIFFERING_CLAIMS
    while offers and offers[0][1].differs and (spare := spare - estimate(repr(offers[0][1]))) > 0:
        whole = _with_offer(whole, *offers.pop(0))
    result = _fitted(whole, warnings, offset, tokens)
    for number, offer in offers:
        if number < len(result.pages):
            fuller = replace(result, pages=_with_offer(result.pages, number, offer))
            if size_of(fuller) > room:
                break
            result = fuller
    return result


def _bearings(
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
        for offer in bears_on(finder, snapshot, _fitting_start(page.text, room), stem(page.path))
    ]
    return sorted(offers, key=lambda each: not each[1].differs)


def _with_offer(pages: list[Shown], number: int, offer: "Bearing") -> list[Shown]:
    fuller = pages[number]._replace(bears_on=[*(pages[number].bears_on or []), offer])
    return [*pages[:number], fuller, *pages[number + 1 :]]


def _resolve(snapshot: Snapshot, name: str, warnings: list[str], with_source: bool) -> list[Shown]:
    path, heading = address_of(snapshot, name)
    heading, text = heading.strip(), load(snapshot, path)
    source = snapshot.sources.get(path) if snapshot.is_page(path) else None
    texts = [text]
    if source and snapshot.is_raw(source.raw) and source.raw in snapshot.files:
        if heading and not _is_in_page(text.page, heading):
            texts = [load(snapshot, source.raw)]  # `ID#Section` means a section of the source.
        elif with_source and not heading:
            texts.append(load(snapshot, source.raw))
    for each in texts:
        if each.problem:
            warnings.append(f"{each.path}: {each.problem}")
        if each.ocr_pages:
            # Each page says so too, but what is shown may start in the middle of one.
            warnings.append(f"{each.path}: holds OCR text, which may differ from the picture")
    return [_shown(snapshot, each, heading) for each in texts]


def _shown(snapshot: Snapshot, text: Text, heading: str) -> Shown:
    path, source, is_long = text.path, text.extracted, False
    if source:
        from wikitool.search.source_parts import source_part
        from wikitool.sources.sections import Sectioning

        part, is_long = source_part(path, source, text.page, heading), Sectioning(source).is_long
    else:
        part = page_part(path, text.page, heading)
    part = part.removeprefix("\ufeff").replace("\r\n", "\n").replace("\f", "\n")
    if not heading and source and (end := source.article_end):
        line = part.count("\n", 0, end) + 1
        part = f"{part[:end]}\n\n[the rest of the page: #L{line + _LINES_TO_THE_REST}]"
    backlinks = [page for page in pages_linking_to(snapshot, {path}) if page != path]
    labels = labels_of(snapshot, path)
    if labels and heading:
        whole = text.page.text.replace("\r\n", "\n")
        if (at := whole.find(part.strip())) >= 0:
            labels = labels_within(labels, whole.count("\n", 0, at) + 1, part.strip())
    return Shown(
        path=path,
        heading=heading,
        rev=revision(snapshot.revisions[path]) if path in snapshot.revisions else None,
        backlinks=backlinks[:_MOST_BACKLINKS],
        backlink_count=len(backlinks),
        untrusted=text.is_source,
        text=part,
        bears_on=[] if is_long else None,
        notice=notice_of(snapshot, path),
        labels=tuple(labels[:_MOST_LABELS]),
        label_count=len(labels),
    )


def _is_in_page(page: Page, heading: str) -> bool:
    is_line = re.fullmatch(r"L[0-9]+", heading)
    return bool(is_line or find_sections(page.sections, heading, loosely=True))


def _fitted(pages: list[Shown], warnings: list[str], offset: int, tokens: int) -> Pages:
    """Until the result fits, the texts are cut, then the labels go, then the last pages."""
    room = usable(tokens)
    kept = min(len(pages), room // _LEAST_TEXT)
    while kept:
        text_room = room
        # A few words of a single page are better than a refusal.
        while text_room > (_LEAST_TEXT * kept if kept > 1 else 3):
            shorter, cut = _cut_to_share(pages[:kept], text_room, offset, tokens)
            result = Pages(shorter, cut + _command_for(pages[kept:]), warnings=warnings)
            excess = size_of(result) - room
            if excess <= 0:
                return result
            text_room -= max(excess, text_room // 50)
        if any(each.labels for each in pages):  # Only their count is kept.
            pages = [each._replace(labels=()) for each in pages]
        else:
            kept = kept * 4 // 5
    message = f"not even the names fit in {tokens} tokens"
    raise WikiError("too-few-tokens", message, "raise --tokens")


def _cut_to_share(
    pages: list[Shown], room: int, offset: int, tokens: int
) -> tuple[list[Shown], list[str]]:
    """The pages with their texts cut to share the room, and the commands that continue them."""
    shorter, cut = list(pages), {}
    limit = [] if tokens == SHOW_TOKENS else ["--tokens", str(tokens)]
    shortest_first = sorted(enumerate(pages), key=lambda each: len(each[1].text))
    for done, (number, page) in enumerate(shortest_first):
        text = _fitting_start(page.text, room // (len(pages) - done))
        room -= estimate(text)
        if len(text) < len(page.text):
            shorter[number] = page._replace(text=text)
            rest = [page.address, "--offset", str(offset + len(text)), *limit]
            cut[number] = shlex.join(["wikitool", "show", *rest])
    return shorter, [cut[number] for number in sorted(cut)]


def _command_for(left_out: list[Shown]) -> list[str]:
    """The command for the pages that got no room, if there are any."""
    command = shlex.join(["wikitool", "show", *(each.address for each in left_out[:_MOST_NAMED])])
    if len(left_out) > _MOST_NAMED:
        command += f" # and {len(left_out) - _MOST_NAMED} more"
    return [command] if left_out else []


def _fitting_start(text: str, room: int) -> str:
    """Cut the text to what fits, at a line end if one is near."""
    end = min(len(text), 8 * room)
    while (size := estimate(text[:end])) > room:
        end = min(end - 1, end * room // size)
    if end == len(text):
        return text
    near = end * 3 // 4
    return text[: text.rfind("\n", near, end) + 1 or text.rfind(" ", near, end) + 1 or end]
