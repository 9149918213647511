"""The corrections of one state of a wiki, and what they say of each claim."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import contexts_of
from wikitool.claims.corrections.mistakes import Mistake, plain_letters
from wikitool.claims.corrections.record import LARGEST_RECORD, Correction, record_in
from wikitool.claims.corrections.stated import StatedClaims
from wikitool.claims.corrections.table_rows import readings_of
from wikitool.claims.likeness import Statement
from wikitool.claims.verdict import OwnersWord, Rulings
from wikitool.lazy import lazy
from wikitool.page.analyser import Analyser
from wikitool.page.model import Page, parse_text
from wikitool.page.names import stem
from wikitool.page.paragraphs import ROW
from wikitool.page.secrets import redact
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.snapshot import Snapshot


class Corrections:
    """All corrections of a snapshot; use `snapshot.view`. It needs no catalog, so workers can."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._analyser = Analyser(snapshot.settings.language)
        # The newest first, since that is the one to show.
        self.all = sorted(_read(snapshot), key=lambda c: (c.record.date, c.path), reverse=True)
        self.stated = StatedClaims(self.all, self._page_at)

    def rulings(self, paths: list[str]) -> Iterator[tuple[str, Rulings, list[str]]]:
        """Each page that a correction concerns, its rulings, and the files they depend on."""
        for path in paths:
            page = self._snapshot.reread(path)
            stated = {s.claim.ordinal: word_of(s.correction) for s in self.stated.on(path, page)}
            files = {file for c in self.stated.named_in(page) for file in (c.path, c.record.page)}
            repeating: dict[int, OwnersWord] = {}
            near: dict[int, str] = {}
            agreeing: set[int] = set()
            for claim, mistake, readings in self._near_in(path, page, list(self._chains)):
                files.update(each.path for each in self._chains[mistake])
                if mistake not in self.mistakes:
                    continue
                near.setdefault(claim.ordinal, mistake.correction.record.date)
                if claim.ordinal not in stated and any(map(mistake.is_repeated_by, readings)):
                    repeating.setdefault(claim.ordinal, word_against(mistake))
                elif any(map(mistake.is_mended_in, readings)):
                    agreeing.add(claim.ordinal)
            if files:
                rulings = Rulings(stated, repeating, near, agreeing.difference(repeating))
                yield path, rulings, sorted(files - {path})

    def concerned_by(self, records: Collection[str]) -> Iterator[str]:
        """The pages that these new or changed records may concern. `Consulted` has the old ones."""
        mistakes = [m for m, chain in self._chains.items() if any(c.path in records for c in chain)]

        def concerned(paths: list[str]) -> Iterator[str]:
            for path in paths:
                page = self._snapshot.page(path)
                if self.stated.named_in(page) or any(self._near_in(path, page, mistakes)):
                    yield path

        return self._snapshot.in_parallel(concerned, self._snapshot.roles.pages)

    def near(self, words: str, title: str) -> list[Mistake]:
        """The mistakes that these words, on a page of that title, may repeat in some way."""
        sentence = Statement(words, self._analyser, title)
        return [m for m in self.mistakes if m.is_near(sentence) or m.is_repeated_by(sentence)]

    def repeated_by(self, words: str, title: str) -> list[Mistake]:
        """The mistakes that these words, on a page of that title, plainly repeat."""
        letters = plain_letters(f"{title} {words}")
        if not (likely := [each for each in self.mistakes if words and each.may_be_in(letters)]):
            return []
        sentence = Statement(words, self._analyser, title)
        return [each for each in likely if each.is_repeated_by(sentence)]

    @lazy
    def mistakes(self) -> list[Mistake]:
        """All mistakes, except those that the owner has since stated again."""

        def is_withdrawn(mistake: Mistake) -> bool:
            now = Statement(_plain_words(mistake.right.record.new), self._analyser, mistake.title)
            return mistake.right is not mistake.correction and mistake.is_repeated_by(now)

        return [each for each in self._chains if not is_withdrawn(each)]

    @lazy
    def _chains(self) -> dict[Mistake, list[Correction]]:
        """Every mistake, with its record and those that have replaced that in turn."""
        found = {}
        for correction in self.all:
            chain = [correction]
            while (later := self._successors.get(chain[-1].name)) and later not in chain:
                chain.append(later)
            new = _plain_words(correction.record.new)
            for old in map(_plain_words, correction.record.old):
                found[Mistake(old, new, correction, chain[-1], self._analyser)] = chain
        return found

    @lazy
    def _successors(self) -> dict[str, Correction]:
        return {name: each for each in reversed(self.all) for name in each.record.replaces}

    def _near_in(
        self, path: str, page: Page, mistakes: Sequence[Mistake]
    ) -> Iterator[tuple[Claim, Mistake, list[Statement]]]:
        """Each claim with each mistake that it may repeat, and the ways in which it can be read."""
        title = title_of(path, page)
        letters = plain_letters(f"{title} {page.body}") if mistakes else ""
        mistakes = [each for each in mistakes if each.may_be_in(letters)]
        claims = claims_in(page) if mistakes else []
        contexts = contexts_of(page, claims) if any(c.kind is ROW for c in claims) else []
        for claim in claims:
            header = contexts[claim.ordinal].frame if claim.kind is ROW else ""
            letters = plain_letters(f"{title} {header} {page.text[claim.start : claim.end]}")
            if likely := [each for each in mistakes if each.may_be_in(letters)]:
                words = claim.shown_words
                cells = readings_of(words, header) if claim.kind is ROW else []
                readings = [Statement(each, self._analyser, title) for each in (words, *cells)]
                for each in likely:
                    if each.is_near(readings[0]) or any(map(each.is_repeated_by, readings)):
                        yield claim, each, readings

    def _page_at(self, path: str) -> Page | None:
        return self._snapshot.page(path) if self._snapshot.is_page(path) else None


def title_of(path: str, page: Page) -> str:
    return page.text_of("title") or stem(path)


def word_of(correction: Correction) -> OwnersWord:
    record = correction.record
    old, new, reason, by = map(redact, (" ".join(record.old), record.new, record.reason, record.by))
    return OwnersWord(old, new, reason, by, record.date, correction.path)


def word_against(mistake: Mistake) -> OwnersWord:
    return word_of(mistake.right)._replace(old=redact(mistake.old.text))


def _read(snapshot: Snapshot) -> Iterator[Correction]:
    for path in snapshot.correction_records:
        with suppress(TooLarge, OSError):
            if record := record_in(snapshot.read_within(path, LARGEST_RECORD)):
                yield Correction(path, record)


def _plain_words(markdown: str) -> str:
    return " ".join(claim.shown_words for claim in claims_in(parse_text(markdown)))
