"""Tell which stored source a file or a download is a version of, also after a rename."""

import os
import posixpath
from collections.abc import Sequence

from wikitool.edit.ingest.origins import Origins, is_within
from wikitool.errors import WikiError
from wikitool.lazy import lazy
from wikitool.page.names import fold, stem
from wikitool.page.secrets import public_url
from wikitool.page.source_names import is_an_address
from wikitool.sources.formats import Extracted
from wikitool.sources.inputs import Content
from wikitool.sources.reader import Read
from wikitool.sources.sameness import is_same_text, share_kept, vocabulary, word_runs
from wikitool.sources.texts import read_source
from wikitool.wiki.snapshot import Snapshot

_SHARE_OF_A_NAMESAKE = 0.5
# A scratch file is used for one document after another. These tell that from a new version.
_SHARE_OF_ANOTHER_DOCUMENT, _FEWEST_WORDS_TO_TELL = 0.2, 20
_MOST_COMPARED = 200
_SHARE_OF_A_RENAMED_FILE = 0.6  # Of the longer text's runs of words.


class Matcher:
    """Matches the reads of one plan with the sources of the state before it."""

    def __init__(self, snapshot: Snapshot, origins: Origins, reads: Sequence[Read]) -> None:
        self._snapshot, self._origins, self._reads = snapshot, origins, reads
        self._sources, self._hashes = snapshot.sources, {read.sha256 for read in reads}
        self._texts: dict[str, Extracted | None] = {}
        self.taken: set[str] = set()  # The sources that a read of this plan has continued.

    def continued(self, read: Read, place: str) -> str | None:
        """The source that a read from `place` is a version of; None if it is a new source."""
        page = self._origins.pages.get(place)
        if page is None:
            return None if is_an_address(place) else self._from_elsewhere(read)
        twins = self._origins.by_hash.get(read.sha256, ())
        if is_an_address(place) and page not in twins:
            if any(self._sources[twin].resource == place for twin in twins):
                return None
            if is_a_clipping(self._snapshot, page):
                return None
        if read.content.file and not read.content.folder and self._is_another_document(page, read):
            if read.content.is_named_by_user:
                return None
            hint = f'ingest it as a new source, or with --supersedes "{stem(page)}"'
            raise WikiError("other-document", "the file now holds another document", hint)
        return page

    def _is_another_document(self, page: str, read: Read) -> bool:
        old = self.text_of(page) if read.sha256 != self._sources[page].sha256 else None
        if not old or not read.extracted.text or len(vocabulary(old)) < _FEWEST_WORDS_TO_TELL:
            return False
        return share_kept(old, read.extracted) < _SHARE_OF_ANOTHER_DOCUMENT

    def _from_elsewhere(self, read: Read) -> str | None:
        """The source of a file that was renamed, or stored without an origin or with another."""
        content, sources = read.content, self._sources
        for page in self._origins.by_hash.get(read.sha256, ()):
            if sources[page].sha256 == read.sha256 and self._is_free(page):
                return page
        if not (content.file and read.extracted.text):
            return None
        label = self._origins.fields_for(content.file, content.folder)["origin"]
        last = self._origins.last_from(content.file)
        for page in filter(self._is_free, [*last, *self._by_name.get(fold(content.name), ())]):
            # Next year's report.md is no new version of this year's, so a name alone is too little.
            is_there = sources[page].origin == label and page not in self._origins.places
            is_same_file = content.folder and (page in last or is_there or self._is_known_folder)
            old = self.text_of(page)
            if old and is_same_file and share_kept(old, read.extracted) >= _SHARE_OF_A_NAMESAKE:
                return page
        for page in filter(self._is_free, self._gone[:_MOST_COMPARED]):
            if (old := self.text_of(page)) and is_same_text(old, read.extracted):
                return page
        renamed = self._renamed_and_changed.get(read.sha256)
        return renamed if renamed and self._is_free(renamed) else None

    @lazy
    def _renamed_and_changed(self) -> dict[str, str]:
        """For each new file's hash, the most similar source whose own file left that folder."""
        origins = self._origins
        gone = [page for page in self._gone if self._sources[page].sha256 not in self._hashes]
        olds = {p: word_runs(old) for p in gone[:_MOST_COMPARED] if (old := self.text_of(p))}
        arrived = [
            (read, origins.place_of(read.content.folder))
            for read in (self._reads if olds else ())
            if read.content.folder and place_read(origins, read.content) not in origins.pages
        ]
        pairs = []
        for read, folder in arrived[:_MOST_COMPARED]:
            new = word_runs(read.extracted)
            for page, runs in olds.items():
                share = len(runs & new) / max(len(runs), len(new), 1)
                if share >= _SHARE_OF_A_RENAMED_FILE and is_within(origins.places[page], folder):
                    pairs.append((share, read.sha256, page))
        found: dict[str, str] = {}
        for _, sha256, page in sorted(pairs, reverse=True):
            if page not in found.values():
                found.setdefault(sha256, page)
        return found

    def _is_free(self, page: str) -> bool:
        is_placed = page in self._origins.places and page not in self._gone
        return not (is_placed or page in self.taken or self._sources[page].retracted)

    @lazy
    def _gone(self) -> list[str]:
        return [
            page
            for page, place in self._origins.places.items()
            if not is_an_address(place) and not os.path.lexists(self._origins.path_of(place))
        ]

    @lazy
    def _by_name(self) -> dict[str, list[str]]:
        """The sources that no file of this plan equals, by the names of their files."""
        found: dict[str, list[str]] = {}
        for page in reversed(self._origins.current):
            source = self._sources[page]
            if source.sha256 not in self._hashes:
                name = fold(posixpath.basename(source.origin or source.raw))
                found.setdefault(name, []).append(page)
        return found

    @lazy
    def _is_known_folder(self) -> bool:
        """Whether most of these files are stored already, though not from where they now lie."""
        known = [self._origins.by_hash.get(read.sha256, ()) for read in self._reads]
        adopted = sum(
            any(page not in self._origins.places or page in self._gone for page in pages)
            for pages in known
        )
        return 3 * adopted >= len(known)

    def text_of(self, page: str) -> Extracted | None:
        if page not in self._texts:
            self._texts[page] = read_source(self._snapshot, self._sources[page].raw).extracted
        return self._texts[page]


def place_read(origins: Origins, content: Content) -> str:
    """Where to read it again; empty for standard input, and for a file in a source root."""
    if content.in_place:
        return ""
    return origins.place_of(content.file) if content.file else content.resource


def is_a_clipping(snapshot: Snapshot, page: str) -> bool:
    """Whether a source's URL was never fetched. What is there now is then no version of it."""
    raw = snapshot.sources[page].raw
    text = read_source(snapshot, raw).extracted if raw.endswith((".md", ".txt")) else None
    return bool(text and public_url(text.resource or "") == snapshot.sources[page].resource)
