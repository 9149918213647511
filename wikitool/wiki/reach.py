"""Which pages a change can reach: those whose links or citations may now mean something else."""

import json
import re
from collections.abc import Iterable, Mapping

from wikitool.page.names import fold, squash, stem
from wikitool.page.outline import Source
from wikitool.wiki.contents import NO_PAGE, RAW, SOURCE_RECORD, Contents
from wikitool.wiki.raw_names import names_at, names_for, summary_names
from wikitool.wiki.resolver import Resolver


def reached(
    state: Contents, resolver: Resolver, changed: set[str], old: Mapping[str, str]
) -> set[str]:
    """The `changed` files, and the pages that they can reach. `old` has the earlier versions."""
    is_quicker_to_redo_all = 2 * len(changed) > len(state.revisions) > 100
    reach = _Reach(state, old)
    if is_quicker_to_redo_all or not all(map(reach.add_change, changed)):
        return changed.union(state.revisions)
    reach.add_superseded_files(resolver)
    reach.add_names_of_raws()
    reach.add_summaries_of_changed_names()
    return changed.union(reach.pages, state.pages_mentioning(reach.names))


class _Reach:
    def __init__(self, state: Contents, old: Mapping[str, str]) -> None:
        self._state = state
        self._old = old
        self.names: set[str] = set()  # Squashed. A link that holds one may mean something else.
        self.pages: set[str] = set()  # Pages that are reached whatever their links hold.
        self._raws: set[str] = set()  # The raw files whose text or record has changed.
        self._records: list[tuple[str, Source]] = []  # Changed source pages' old and new records.

    def add_change(self, path: str) -> bool:
        """Add what one file's change reaches. Return False if that may be any page."""
        versions = self._versions(path)
        for version in (each for each in versions if each.startswith(SOURCE_RECORD)):
            page, address, files, _ = json.loads(version.removeprefix(SOURCE_RECORD))
            self._add_source(page, address)
            self._raws.update(files)
        blobs = [version for version in versions if not version.startswith(NO_PAGE)]
        outlines = self._state.catalog.outlines(blobs)
        faces = [outlines[blob].face for blob in blobs if blob in outlines]
        if len(faces) == 2 and faces[0] == faces[1]:
            return True
        if any(face.retraction and not (face.source and face.source.sha256) for face in faces):
            return False  # A retracted summary retracts a raw file, which only the resolver knows.
        self.names |= names_of(path, [title for face in faces for title in face.titles])
        if len(versions) == 1:
            self.names |= folder_names([path])  # A folder comes and goes with its files.
        for source in (face.source for face in faces if face.source):
            self._records.append((path, source))
            self._raws.update(source.files)
            self.names |= names_at(source.resource)
        if any(version.startswith(RAW) for version in versions):
            self._raws.add(path)
            if len(versions) == 1 and self._state.retracted_summaries:
                return False  # A retracted summary may now lead to another raw file.
        return len(faces) == len(blobs)  # Without an outline, the page's old titles are unknown.

    def add_superseded_files(self, resolver: Resolver) -> None:
        """Add each changed source's older versions: claims on them are compared with the newest."""
        if not self.names:
            return
        sources, found = self._state.sources, set[str]()
        newer = [(page, each) for page, each in sources.items() if each.supersedes]
        waiting = self._records + [
            (page, each)
            for page, each in newer
            if not self._raws.isdisjoint(each.files)
            or (each.supersedes and self.names & (names_of(each.supersedes.name, []) - {""}))
        ]
        while waiting:
            page, source = waiting.pop()
            older = source.supersedes and resolver.resolve(source.supersedes, page)
            for path in {older.path, *older.candidates} - {""} if older else ():
                raw = sources[path].raw if path in sources else path
                if raw not in found:
                    found.add(raw)
                    waiting += [(page, each) for page, each in newer if raw in each.files]
        self._raws |= found

    def add_names_of_raws(self) -> None:
        """Add the names by which a changed raw file is cited: its own, and those of its pages."""
        state = self._state
        if not self._raws:
            return
        names = set()
        for raw in self._raws:
            hashes = [version.removeprefix(RAW) for version in self._versions(raw)]
            names |= names_of(raw, []) | names_for(state, raw, hashes)
        names |= folder_names(self._raws)  # A citation may name the whole folder.
        self.names |= names
        # A summary that names no source stands for the raw file of its own name.
        alike = (names - {""}).union(*map(summary_names, self._raws if state.summaries else ()))
        namesakes = {page for name in alike for page in state.pages_named_loosely(name)}
        self.pages.update(page for page in namesakes if page in state.summaries)
        for page in namesakes.union(state.pages_mentioning(names)):
            if page in state.sources or page in state.summaries:
                self.names |= names_of(page, state.outline(page).face.titles)
        # If a record is in `work/sources/`, its page and citations by URL may not name the file.
        for page, source in state.sources.items():
            if not self._raws.isdisjoint(source.files):
                self._add_source(page, source.resource)

    def add_summaries_of_changed_names(self) -> None:
        """Add the summaries that name a changed file: claims on them note what they lack."""
        state, names = self._state, self.names - {""}
        if not (names and state.summaries):
            return
        for page in state.summaries.intersection(state.pages_mentioning(names)):
            face = state.outline(page).face
            files = (target.name for target in face.summarised if "." in target.name)
            if any(names & names_of(name, []) for name in files):
                self.names |= names_of(page, face.titles)

    def _add_source(self, page: str, address: str) -> None:
        self.names |= names_at(address)
        if page in self._state.revisions:
            self.pages.add(page)
            self.names |= names_of(page, self._state.outline(page).face.titles)

    def _versions(self, path: str) -> list[str]:
        """A file's old and new version; only one if it was added or removed."""
        return [each[path] for each in (self._old, self._state.versions) if path in each]


def names_of(path: str, titles: list[str]) -> set[str]:
    """The squashed names that a link to this file can hold, with `.md`, `.html` or neither.

    The empty name is included, since `..` squashes to it, and means `a.md` in the folder `a/b`.
    """
    names = {squash(name) for name in (stem(fold(path)), *titles)}
    if "%" in path:  # Logseq encodes what a file's name cannot hold.
        names.add(squash(re.sub("%(2f|3[acef]|22|7c|2a)", _decoded, stem(fold(path)))))
    return {"", *names, *(name + ending for name in names for ending in ("md", "html"))}


def _decoded(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


def folder_names(paths: Iterable[str]) -> set[str]:
    """The squashed names in a link to a folder of one of these files. `..` squashes to nothing."""
    return {"", *(squash(part) for path in paths for part in path.split("/")[:-1])}
