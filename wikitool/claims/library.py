"""The sources of one snapshot, each read and indexed lazily, and cached up to a size limit."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from wikitool.lazy import lazy, regex
from wikitool.page.source_names import line_ranges
from wikitool.sources.texts import RawText, read_source, text_key
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.claims.agreement import Values
    from wikitool.claims.figures.figure import Figure
    from wikitool.claims.places import Places
    from wikitool.claims.source_sentences import Sentences
    from wikitool.claims.text_change import TextChange
    from wikitool.page.analyser import Analyser

_FEW_SOURCES = 8
_OPENING = 3000  # How many characters are read to detect a source's language.
_MOST_CHARACTERS_HELD = 4_000_000
_CSV_FIELD_END = regex(r'("[^"]*")|,')


class Library:
    """The cache of open sources. Get it with `snapshot.view(Library)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.characters_held = 0
        self._open: dict[str, OpenSource] = {}
        self._changes: dict[tuple[str, str], TextChange] = {}

    def source(self, raw: str) -> OpenSource:
        return self.group([raw]).sources[0]

    def group(self, raws: Iterable[str]) -> SourceGroup:
        """Open these sources. All of them stay cached, even if they exceed the limit together."""
        wanted = {raw: self._open.get(raw) or OpenSource(self, raw) for raw in raws}
        if self.characters_held > _MOST_CHARACTERS_HELD and wanted.keys() - self._open.keys():
            self._open, self._changes, self.characters_held = {}, {}, 0
        self._open |= wanted
        return SourceGroup(self, list(wanted.values()))

    def change(self, old: str, new: str) -> TextChange:
        """What changed between two versions of a source, each given by its raw file."""
        from wikitool.claims.text_change import TextChange, Version

        both = self.group([old, new]).sources
        if (old, new) not in self._changes:
            versions = Version(both[0].sentences), Version(both[-1].sentences)
            self._changes[old, new] = TextChange(*versions)
        return self._changes[old, new]

    def keep(self, raw: str, written: RawText) -> None:
        """Cache a text that was read to check quotations, since their figures are checked next."""
        if self.characters_held + len(written.text) <= _MOST_CHARACTERS_HELD:
            self.source(raw).written = written
            self.characters_held += len(written.text)

    @property
    def language(self) -> str:
        """The wiki's language, without its region."""
        return self.snapshot.settings.language[:2].lower()

    @lazy
    def analyser(self) -> Analyser:
        from wikitool.page.analyser import Analyser

        return Analyser(self.snapshot.settings.language)


class OpenSource:
    """A raw file, with all that claims need of it worked out on first use."""

    def __init__(self, library: Library, path: str) -> None:
        self._library = library
        self._snapshot = library.snapshot
        self.path = path

    @lazy
    def written(self) -> RawText:
        written = read_source(self._snapshot, self.path, self._sha256).only_text()
        self._library.characters_held += len(written.text)
        return written

    @lazy
    def _as_read(self) -> str:
        from wikitool.sources.quotes.prose import prose

        return prose(self.written.text)

    @lazy
    def sentences(self) -> Sentences:
        from wikitool.claims.source_sentences import Sentences

        analyser = self._library.analyser
        return Sentences(self.written.text, self._as_read, analyser, is_table=self.is_table)

    @lazy
    def terms(self) -> frozenset[str]:
        """The search terms of its path and its text."""
        return frozenset(self._library.analyser.terms(f"{self.path} {self.written.text}"))

    @lazy
    def language(self) -> str:
        from wikitool.claims.vocabulary import language_of

        return language_of(self._as_read[:_OPENING], self._library.language)

    @lazy
    def places(self) -> Places | None:
        from wikitool.claims.places import Places

        extracted = read_source(self._snapshot, self.path, self._sha256).extracted
        self._library.characters_held += len(extracted.text) if extracted else 0
        return Places(extracted) if extracted else None

    @lazy
    def values(self) -> Values | None:
        """The values of its figures, cached in the catalog. None if it has no text."""
        from wikitool.claims.agreement import Given, Values, values_in
        from wikitool.claims.figures.implied import date_in_path

        catalog, key = self._snapshot.catalog, self.key
        dated = values_in(date_in_path(self.path))  # Not cached: the same bytes may move.
        if key and (known := catalog.memo("figures", key)) is not None:
            self._library.characters_held += len(known)
            return Values([*(Given(*each) for each in json.loads(known)), *dated])
        if self.written.problem:
            return None
        found = values_in(self.apart(self._as_read.replace("\0", "")))
        if key:
            catalog.save_memos("figures", {key: json.dumps(found)})
        return Values([*found, *dated])

    def values_in_lines(self, anchor: str) -> Values | None:
        """The values in the cited lines, or in the whole text if it has no such lines."""
        from wikitool.claims.agreement import Values, values_in
        from wikitool.sources.quotes.prose import prose

        if not (spans := self.cited_spans(anchor)):  # That is reported as a broken citation.
            return self.values
        text = "\n\n".join(self.written.text[start:end] for start, end in spans)
        return Values(values_in(self.apart(prose(text).replace("\0", ""))))

    def cited_spans(self, anchor: str) -> list[tuple[int, int]]:
        """Where the lines of `^[otters.md:12-20]` lie in its text. Empty if it has none of them."""
        ranges = line_ranges(anchor)
        bounds = self._line_bounds if ranges else []
        return [
            (bounds[max(first - 1, 0)], bounds[min(last, len(bounds) - 1)])
            for first, last in ranges
            if last and first < len(bounds)
        ]

    @lazy
    def _line_bounds(self) -> list[int]:
        return [0, *(line.end() for line in re.finditer(r"[^\n]*\n|[^\n]+", self.written.text))]

    @property
    def is_table(self) -> bool:
        """Whether each of its lines is a row."""
        return self.path.lower().endswith((".csv", ".tsv"))

    def apart(self, text: str) -> str:
        """In a piece of a CSV file, space out the commas, so that `120,340` is two numbers."""
        is_csv = self.path.lower().endswith(".csv") and not re.search(r"[;\t|]", text[:200])
        return _CSV_FIELD_END.sub(lambda match: match[1] or ", ", text) if is_csv else text

    @lazy
    def key(self) -> str:
        """The cache key of its text. Empty if its bytes are missing, so that no memo is used."""
        return text_key(self._snapshot, self.path, self._sha256) if self._sha256 else ""

    @lazy
    def _sha256(self) -> str:
        snapshot = self._snapshot
        return snapshot.raw_hashes.get(self.path, "") if snapshot.has_bytes(self.path) else ""


class SourceGroup:
    """Sources that cover a claim together. A large group is searched for a figure by halves."""

    def __init__(
        self, library: Library, sources: list[OpenSource], parts: Sequence[SourceGroup] = ()
    ) -> None:
        self.library = library
        self.sources = sources
        self._parts = parts

    def after(self, raws: Iterable[str]) -> SourceGroup:
        """A group of `raws`, then this group. A page's claims so share its pooled values."""
        first = self.library.group(raws)
        if not first.sources:
            return self
        return SourceGroup(self.library, first.sources + self.sources, (first, self))

    def give(self, figure: Figure, *, in_a_table: bool = False) -> bool:
        parts: Iterable[SourceGroup | Values] = self._parts
        if not parts and len(self.sources) <= _FEW_SOURCES:
            parts = (source.values for source in self.sources if source.values)
        # Pooled values may agree by mixing two sources, so only their "no" is final.
        elif not parts and self._pooled.give(figure, in_a_table=in_a_table):
            parts = self._halves
        return any(each.give(figure, in_a_table=in_a_table) for each in parts)

    @lazy
    def unreadable(self) -> list[OpenSource]:
        return [source for source in self.sources if source.values is None]

    @lazy
    def _pooled(self) -> Values:
        from wikitool.claims.agreement import Values

        return Values({given for each in self.sources if each.values for given in each.values.all})

    @lazy
    def _halves(self) -> list[SourceGroup]:
        middle = len(self.sources) // 2
        halves = self.sources[:middle], self.sources[middle:]
        return [SourceGroup(self.library, half) for half in halves]
