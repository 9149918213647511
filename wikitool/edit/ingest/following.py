"""Store a file or a download as a new source or a new version, and note where it came from."""

import hashlib
import os
import posixpath
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikitool.claims.citations import successors
from wikitool.claims.versions import Lineage
from wikitool.edit.ingest.matching import Matcher, place_read
from wikitool.edit.ingest.origins import OUTSIDE, Note, Origins
from wikitool.edit.ingest.store import Store, Stored, address_of
from wikitool.edit.source_record import record_file, set_record
from wikitool.errors import WikiError
from wikitool.lazy import lazy
from wikitool.page.names import stem
from wikitool.sources.inputs import Content
from wikitool.sources.reader import Options, Read
from wikitool.sources.sameness import is_same_text
from wikitool.sources.wrong_pages import doubt_of_new_version
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan

if TYPE_CHECKING:
    from wikitool.edit.ingest.new_versions import NewVersions


class Following:
    """Adds the reads of one plan. `origins` is of the state before it."""

    def __init__(
        self, wiki: WikiHandle, plan: Plan, options: Options, reads: Sequence[Read]
    ) -> None:
        self._wiki, self._plan, self._options = wiki, plan, options
        self._sources = plan.before.sources
        self._store = Store(wiki, plan, options)
        self.origins = Origins(wiki, plan.before)
        self._matcher = Matcher(plan.before, self.origins, reads)

    @lazy
    def versions(self) -> "NewVersions":
        from wikitool.edit.ingest.new_versions import NewVersions  # Most ingests need none.

        return NewVersions(self._wiki, self._plan, self._store)

    def add(self, read: Read) -> Stored:
        content = read.content
        place = place_read(self.origins, content)
        if content.folder and content.is_named_by_user and place:
            folders = self.origins.notes.folders
            folders += {self.origins.place_of(content.folder)}.difference(folders)
        if retracted := self._retracted(read, place):
            raw = self._sources[retracted].raw
            reason = self._plan.before.view(Lineage).retracted[raw]
            message = f"[[{stem(retracted)}]] was retracted: {reason}"
            # Its folder is ingested again and again, and that must not fail for ever.
            if content.folder and place in self.origins.pages:
                return Stored(retracted, raw, warnings=(f"left out, since {message}",))
            hint = "leave it out; a corrected version goes in with --supersedes"
            raise WikiError("retracted", message, hint)
        # With these, the user says what the source is.
        is_described = self._options.title or self._options.supersedes
        page = None if is_described or not place else self._matcher.continued(read, place)
        if page is None:
            fields = self.origins.fields_for(content.file, content.folder) if content.file else {}
            stored = self._store.add(read, fields if place else {})
            if stored.status != "new":
                return stored
            stored = stored._replace(
                warnings=(*stored.warnings, *self._supersedes_hint(read, place))
            )
            if place:
                self.origins.note(place).versions = []
                self._note(place, read, fields.get("origin", ""), stored.sha256)
            return stored
        self._matcher.taken.add(page)
        source = self._sources[page]
        if earlier := self._left_behind(page, read, place):
            self._note(place, read, source.origin, earlier)
            return Stored(page, source.raw)
        if read.sha256 == source.sha256:
            stored = self._store.add(read, {})._replace(page=page, raw=source.raw)
        elif self._is_unchanged(page, read):
            stored = Stored(page, source.raw)
        else:
            stored = self.versions.add(page, read)
        if not stored.proposal:
            origin = self._update_origin(page, stored, place, content)
            self._note(place, read, origin, source.sha256, stored.sha256)
        return stored

    def _supersedes_hint(self, read: Read, place: str) -> list[str]:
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
        """Note refused bytes, so that a refresh does not try them again as a new source."""
        place = place_read(self.origins, content)
        if content.folder and place and place not in self.origins.pages:
            note = self.origins.note(place)
            note.seen, note.seen_as = hashlib.sha256(content.data).hexdigest(), ""

    def _note(self, place: str, read: Read, origin: str, *hashes: str) -> None:
        note, stored = self.origins.note(place), list(filter(None, hashes))
        note.versions = [each for each in note.versions if each not in stored] + stored
        note.origin, note.seen, note.seen_as = origin, read.sha256, stored[-1]
        note.conditions = dict(read.content.conditions)
        folder = read.content.folder and self.origins.place_of(read.content.folder)
        note.is_named |= read.content.is_named_by_user or folder in self.origins.notes.folders

    def _left_behind(self, page: str, read: Read, place: str) -> str:
        """The hash of the earlier version that an outside file holds, if it never held the newest.

        The newest then came from another file, or from another clone's copy of this one.
        """
        note, newest = self.origins.notes.places.get(place, Note()), self._sources[page].sha256
        held = note.seen_as if read.sha256 == note.seen else read.sha256
        is_earlier = held != newest and page in self.origins.by_hash.get(held, ())
        return held if is_earlier and os.path.isabs(place) and newest not in note.versions else ""

    def _is_unchanged(self, page: str, read: Read) -> bool:
        """Whether the text is the stored version's. Raises if it cannot be a version at all."""
        content, new, old = read.content, read.extracted, self._matcher.text_of(page)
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

    def _update_origin(self, page: str, stored: Stored, place: str, content: Content) -> str:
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

    def _retracted(self, read: Read, place: str) -> str | None:
        """The retracted source that has these bytes, or that came from this file or address."""
        retracted = self._plan.before.view(Lineage).retracted
        if not retracted:
            return None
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
                return page
        return None
