"""What the claims of one page share: its prose, links and footnotes, each indexed once."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from wikitool.lazy import lazy
from wikitool.page.claim_spans import claim_prose
from wikitool.page.links import Link
from wikitool.page.note_citations import link_definitions
from wikitool.page.outline import Cited

if TYPE_CHECKING:
    from wikitool.page.model import Page


class Body:
    def __init__(self, page: "Page") -> None:
        self.page = page

    @lazy
    def prose(self) -> str:
        return claim_prose(self.page)

    @lazy
    def _links(self) -> list[Link]:
        return [link for link in self.page.links if not link.field]

    @lazy
    def definitions(self) -> dict[str, Link]:
        return link_definitions(self.page.text, self._links)

    @lazy
    def _link_starts(self) -> list[int]:
        return [link.start for link in self._links]

    def links_within(self, start: int, end: int) -> list[Link]:
        low, high = bisect_left(self._link_starts, start), bisect_left(self._link_starts, end)
        return self._links[low:high]

    @lazy
    def cited_by_note(self) -> dict[int, list[Cited]]:
        found: dict[int, list[Cited]] = {}
        for cited in self.page.citations:
            if not (cited.covers_the_page or cited.is_in_prose):
                found.setdefault(cited.note, []).append(cited)
        return found

    @lazy
    def notes_by_label(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for note in self.page.notes:
            found.setdefault(note.label.casefold(), []).append(note.start)
        return found
