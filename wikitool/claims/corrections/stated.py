"""Which claims the owner has stated by a correction.

A footnote alone is not enough. The claim must cite a record that lists its key, and stand on that
record's page, or have moved away from it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import contexts_of
from wikitool.claims.corrections.record import Correction
from wikitool.page.model import Page
from wikitool.page.names import stem


class Stated(NamedTuple):
    claim: Claim
    key: str
    correction: Correction


class StatedClaims:
    """Finds the stated claims. `read` gives the page at a path, or None if there is none."""

    def __init__(
        self, corrections: Iterable[Correction], read: Callable[[str], Page | None]
    ) -> None:
        self._read = read
        self._by_name = {each.name: each for each in corrections}
        self._replaced = {
            (name, key)
            for each in self._by_name.values()
            for name, keys in each.record.replaces.items()
            for key in keys
        }
        self._at_home: dict[str, set[tuple[str, str]]] = {}

    def named_in(self, page: Page) -> list[Correction]:
        """The records whose names occur in the page's text. This is a quick prefilter."""
        return [each for name, each in self._by_name.items() if name in page.text]

    def keys_of(self, correction: Correction) -> list[str]:
        """The keys of the claims that a record states, and that no later record has replaced."""
        keys = correction.record.claims
        return [key for key in keys if (correction.name, key) not in self._replaced]

    def on(self, path: str, page: Page) -> list[Stated]:
        # "It opened in 1905" says something else on another page, so a copy is not the owner's.
        return [
            each
            for each in self._citing(page)
            if each.correction.record.page == path or self._has_moved(each)
        ]

    def _citing(self, page: Page) -> Iterator[Stated]:
        if not self.named_in(page):
            return
        claims = claims_in(page)
        for claim, context in zip(claims, contexts_of(page, claims), strict=True):
            for name in dict.fromkeys(stem(cited.target.name) for cited in claim.citations):
                correction = self._by_name.get(name)
                if correction and context.key in self.keys_of(correction):
                    yield Stated(claim, context.key, correction)

    def _has_moved(self, stated: Stated) -> bool:
        home = stated.correction.record.page
        if home not in self._at_home:
            page = self._read(home)
            held = self._citing(page) if page else ()
            self._at_home[home] = {(each.correction.name, each.key) for each in held}
        return (stated.correction.name, stated.key) not in self._at_home[home]
