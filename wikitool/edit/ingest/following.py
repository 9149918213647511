"""Tell which stored source a file or a download continues, and store it accordingly."""

import hashlib
import os
import posixpath
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikitool.claims.citations import successors
from wikitool.claims.versions import Lineage
from wikitool.edit.ingest.origins import OUTSIDE, Origins, is_an_address, is_within
from wikitool.edit.ingest.store import Store, Stored, address_of
from wikitool.edit.source_record import record_file, set_record
from wikitool.errors import WikiError
from wikitool.lazy import lazy
from wikitool.page.names import fold, stem
from wikitool.page.secrets import public_url
from wikitool.sources.formats import Extracted
from wikitool.sources.inputs import Content
from wikitool.sources.reader import Options, Read
from wikitool.sources.sameness import is_same_text, share_kept, vocabulary, word_runs
from wikitool.sources.texts import read_source
from wikitool.sources.wrong_pages import doubt_of_new_version
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.edit.ingest.new_versions import NewVersions

_SHARE_OF_A_NAMESAKE = 0.5
# A scratch file is used for one document after another. These tell that from a new version.
_SHARE_OF_ANOTHER_DOCUMENT, _FEWEST_WORDS_TO_TELL = 0.2, 20
_MOST_COMPARED = 200
_SHARE_OF_A_RENAMED_FILE = 0.6  # Of the longer text's runs of words.


class Following:
    """Adds the reads of one plan. `origins` is of the state before it."""

    def __init__(
        self, wiki: WikiHandle, plan: Plan, options: Options, reads: Sequence[Read]
    ) -> None:
        self._wiki, self._plan, self._options, self._reads = wiki, plan, options, reads
        self._sources = plan.before.sources
        self._store = Store(wiki, plan, options)
        self._texts: dict[str, Extracted | None] = {}
        self._taken: set[str] = set()  # The sources that a read of this plan has continued.
        self.origins = Origins(wiki, plan.before)

    @lazy
    def versions(self) -> "NewVersions":
        from wikitool.edit.ingest.new_versions import NewVersions  # Most ingests need none.

        return NewVersions(self._wiki, self._plan, self._store)

    def add(self, read: Read) -> Stored:
        content = read.content
        place = place_read(self.origins, content)
        if content.folder and content.is_named_by_user and place:
            folders = self.origins.notes.folders
            folders += {self._folder_of(content)}.difference(folders)
        self._refuse_retracted(read, place)
        # With these, the user says what the source is.
        is_described = self._options.title or self._options.supersedes
        page = None if is_described or not place else self._continued(read, place)
        if page is None:
            fields = self.origins.fields_for(content.file, content.folder) if content.file else {}
            stored = self._store.add(read, fields if place else {})
            if stored.status != "new":
                return stored
            stored = stored._replace(warnings=(*stored.warnings, *self._offers(read, place)))
            if place:
                self.origins.note(place).versions = []
                self._note(place, read, fields.get("origin", ""), stored.sha256)
            return stored
        self._taken.add(page)
        source = self._sources[page]
        if read.sha256 == source.sha256:
            stored = self._store.add(read, {})._replace(page=page, raw=source.raw)
        elif self._is_unchanged(page, read):
            stored = Stored(page, source.raw)
        else:
            stored = self.versions.add(page, read)
        if not stored.proposal:
            origin = self._move(page, stored, place, content)
            self._note(place, read, origin, source.sha256, stored.sha256)
        return stored

    def _offers(self, read: Read, place: str) -> list[str]:
        """Other bytes from the same file, address or file name are probably a new version."""
        content = read.content
        from_there = self.origins.last_from(content.file) if content.file else []
        earlier = self.origins.pages.get(place) or next(iter(from_there), "")
        earlier = earlier or self._by_origin.get(address_of(read) or content.name, "")
        if self._options.supersedes or not earlier:
            return []
        newest = stem(self._plan.before.view(successors).get(earlier, earlier))
        given = str(content.file or content.resource or "-")
        command = shlex.join(["wikitool", "ingest", given, "--supersedes", newest])
        return [f"if this is a new version of [[{newest}]], say so with `{command}`"]

    @lazy
    def _by_origin(self) -> dict[str, str]:
        return {s.resource or posixpath.basename(s.raw): page for page, s in self._sources.items()}

    def decline(self, content: Content) -> None:
        """A refresh does not try these bytes again, unless they are a stored source's."""
        place = place_read(self.origins, content)
        if content.folder and place and place not in self.origins.pages:
            note = self.origins.note(place)
            note.seen, note.seen_as = hashlib.sha256(content.data).hexdigest(), ""

    def _note(self, place: str, read: Read, origin: str, *hashes: str) -> None:
        note, stored = self.origins.note(place), list(filter(None, hashes))
        note.versions = [each for each in note.versions if each not in stored] + stored
        note.origin, note.seen, note.seen_as = origin, read.sha256, stored[-1]
        note.conditions = dict(read.content.conditions)
        note.is_named |= read.content.is_named_by_user or (
            self._folder_of(read.content) in self.origins.notes.folders
        )

    def _folder_of(self, content: Content) -> str:
        return self.origins.place_of(content.folder) if content.folder else ""

    def _continued(self, read: Read, place: str) -> str | None:
        page = self.origins.pages.get(place)
        if page is None:
            return None if is_an_address(place) else self._adopted(read)
        twins = self.origins.by_hash.get(read.sha256, ())
        if is_an_address(place) and page not in twins:
            if any(self._sources[twin].resource == place for twin in twins):
                return None
            if is_a_clipping(self._plan.before, page):
                return None
        if read.content.file and not read.content.folder and self._is_another_document(page, read):
            if read.content.is_named_by_user:
                return None
            hint = f'ingest it as a new source, or with --supersedes "{stem(page)}"'
            raise WikiError("other-document", "the file now holds another document", hint)
        return page

    def _is_another_document(self, page: str, read: Read) -> bool:
        old = self._text_of(page) if read.sha256 != self._sources[page].sha256 else None
        if not old or not read.extracted.text or len(vocabulary(old)) < _FEWEST_WORDS_TO_TELL:
            return False
        return share_kept(old, read.extracted) < _SHARE_OF_ANOTHER_DOCUMENT

    def _adopted(self, read: Read) -> str | None:
        """A file that was renamed, or whose source was stored without an origin or elsewhere."""
        content, sources = read.content, self._sources
        for page in self.origins.by_hash.get(read.sha256, ()):
            if sources[page].sha256 == read.sha256 and self._is_free(page):
                return page
        if not (content.file and read.extracted.text):
            return None
        label = self.origins.fields_for(content.file, content.folder)["origin"]
        last = self.origins.last_from(content.file)
        for page in filter(self._is_free, [*last, *self._by_name.get(fold(content.name), ())]):
            # Next year's report.md is no new version of this year's, so a name alone is too little.
            is_there = sources[page].origin == label and page not in self.origins.places
            is_same_file = content.folder and (page in last or is_there or self._is_known_folder)
            old = self._text_of(page)
            if old and is_same_file and share_kept(old, read.extracted) >= _SHARE_OF_A_NAMESAKE:
                return page
        for page in filter(self._is_free, self._gone[:_MOST_COMPARED]):
            if (old := self._text_of(page)) and is_same_text(old, read.extracted):
                return page
        renamed = self._renamed_and_changed.get(read.sha256)
        return renamed if renamed and self._is_free(renamed) else None

    @lazy
    def _renamed_and_changed(self) -> dict[str, str]:
        """By a new file's hash, the source that left its folder and is most like it."""
        origins, hashes = self.origins, {read.sha256 for read in self._reads}
        gone = [page for page in self._gone if self._sources[page].sha256 not in hashes]
        olds = {p: word_runs(old) for p in gone[:_MOST_COMPARED] if (old := self._text_of(p))}
        arrived = [
            read
            for read in (self._reads if olds else ())
            if read.content.folder and place_read(origins, read.content) not in origins.pages
        ]
        pairs = []
        for read in arrived[:_MOST_COMPARED]:
            new, folder = word_runs(read.extracted), self._folder_of(read.content)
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
        is_placed = page in self.origins.places and page not in self._gone
        return not (is_placed or page in self._taken or self._sources[page].retracted)

    @lazy
    def _gone(self) -> list[str]:
        return [
            page
            for page, place in self.origins.places.items()
            if not is_an_address(place) and not os.path.lexists(self.origins.path_of(place))
        ]

    @lazy
    def _by_name(self) -> dict[str, list[str]]:
        """The sources that no file of this plan equals, by the names of their files."""
        hashes, found = {read.sha256 for read in self._reads}, dict[str, list[str]]()
        for page in reversed(self.origins.current):
            source = self._sources[page]
            if source.sha256 not in hashes:
                name = fold(posixpath.basename(source.origin or source.raw))
                found.setdefault(name, []).append(page)
        return found

    @lazy
    def _is_known_folder(self) -> bool:
        """Whether most of these files are stored already, though not from where they now lie."""
        known = [self.origins.by_hash.get(read.sha256, ()) for read in self._reads]
        adopted = sum(
            any(page not in self.origins.places or page in self._gone for page in pages)
            for pages in known
        )
        return 3 * adopted >= len(known)

    def _is_unchanged(self, page: str, read: Read) -> bool:
        """Raises if what was read cannot be a version of that source."""
        content, new, old = read.content, read.extracted, self._text_of(page)
        if not new.text.strip():
            hint = f'to store it all the same, ingest it with --supersedes "{stem(page)}"'
            raise WikiError("no-text", "it no longer gives any text", hint)
        if not old or is_same_text(old, new):
            return bool(old)
        urls = content.resource, content.final_url
        if content.final_url and (cause := doubt_of_new_version(*urls, old, new, content.data)):
            hint = f'if it is the document, ingest it with --supersedes "{stem(page)}"'
            raise WikiError("wrong-page", f"{cause}; the stored version stays", hint)
        # Around a web page's article, headlines and advertisements change by the hour.
        is_same_article = old.kind == "html" and is_same_text(old, new, only_the_article=True)
        return is_same_article and not self.versions.would_outdate(page, read)

    def _move(self, page: str, stored: Stored, place: str, content: Content) -> str:
        """Record a new origin, and return the one that the page then has."""
        source, before = self._sources[page], self.origins.places.get(page)
        if not content.file or before == place:
            return source.origin
        self.origins.notes.places.pop(before or "", None)
        fields = self.origins.fields_for(content.file, content.folder)
        # Each clone has its own copy of a folder, and the same bytes twice change nothing.
        is_a_copy = not before and source.origin and fields["origin"].startswith(OUTSIDE)
        if is_a_copy or not (content.folder or before):
            return source.origin
        set_record(self._plan, record_file(self._plan, stored.page, stored.raw), fields)
        return fields["origin"]

    def _refuse_retracted(self, read: Read, place: str) -> None:
        retracted = self._plan.before.view(Lineage).retracted
        if not retracted:
            return
        address = read.content.resource or read.extracted.resource
        hashes = read.sha256, read.without_tokens().sha256
        current = [] if self._options.supersedes else self.origins.current
        # A scratch file that is given a title holds another document.
        at_the_place = None if self._options.title else self.origins.pages.get(place)
        for page, source in self._sources.items():
            if source.raw not in retracted:
                continue
            is_from_there = page == at_the_place or (address and address == source.resource)
            if source.sha256 in hashes or (is_from_there and page in current):
                message = f"[[{stem(page)}]] was retracted: {retracted[source.raw]}"
                hint = "leave it out; a corrected version goes in with --supersedes"
                raise WikiError("retracted", message, hint)

    def _text_of(self, page: str) -> Extracted | None:
        if page not in self._texts:
            self._texts[page] = read_source(self._plan.before, self._sources[page].raw).extracted
        return self._texts[page]


def place_read(origins: Origins, content: Content) -> str:
    """Empty for what cannot be read again, and for a file in a source root, which never changes."""
    if content.in_place:
        return ""
    return origins.place_of(content.file) if content.file else content.resource


def is_a_clipping(snapshot: Snapshot, page: str) -> bool:
    """Then its address was never fetched, and what is there now is no version of it."""
    raw = snapshot.sources[page].raw
    text = read_source(snapshot, raw).extracted if raw.endswith((".md", ".txt")) else None
    return bool(text and public_url(text.resource or "") == snapshot.sources[page].resource)
