"""Which pages a change can reach: those whose links or citations may now mean something else."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Protocol

from wikitool.page.names import fold, squash, stem
from wikitool.page.outline import Outline, Source
from wikitool.wiki.raw_names import names_at
from wikitool.wiki.resolver import Resolver
from wikitool.wiki.roles import Roles
from wikitool.wiki.source_records import record_path

UNREAD = "unread"  # In place of the hash of a raw file whose bytes cannot be had.
_NO_PAGE = "-"  # Starts the version of every file but a page.
_RAW = f"{_NO_PAGE}raw "
_RECORD = f"{_NO_PAGE}record "


class State(Protocol):
    @property
    def versions(self) -> Mapping[str, str]: ...
    @property
    def revisions(self) -> Mapping[str, str]: ...
    @property
    def sources(self) -> Mapping[str, Source]: ...
    @property
    def resolver(self) -> Resolver: ...
    @property
    def summaries(self) -> Collection[str]: ...
    def outline(self, path: str) -> Outline: ...
    def pages_mentioning(self, squashed: Collection[str]) -> list[str]: ...
    def pages_named_loosely(self, squashed: str) -> list[str]: ...
    def other_names_of(self, raw: str, sha256s: Collection[str]) -> set[str]: ...


def file_versions(
    roles: Roles,
    revisions: Mapping[str, str],
    raw_hashes: Mapping[str, str],
    records: Mapping[str, str],
) -> dict[str, str]:
    """A page's or a record's version is its blob id, a raw file's its hash, another's its role."""
    versions = dict(revisions)
    for role in ("generated", "histories", "others"):
        versions |= dict.fromkeys(getattr(roles, role), _NO_PAGE + role)
    versions |= {path: _NO_PAGE + blob for path, blob in records.items()}
    return versions | {path: raw_version(sha256) for path, sha256 in raw_hashes.items()}


def record_versions(sources: Mapping[str, Source]) -> dict[str, str]:
    """The version of a record in `work/sources/` names the files that it concerns.

    That way they are still known when the record has been changed or removed.
    """
    versions = {}
    for page, source in sources.items():
        older = [source.supersedes.name] if source.supersedes else []
        concerned = [page, source.resource, [*source.files, *older]]
        versions[record_path(source.raw)] = _RECORD + json.dumps([*concerned, source])
    return versions


def raw_version(sha256: str) -> str:
    return _RAW + sha256


def reached(
    state: State,
    old: Mapping[str, str],
    stored_outlines: Callable[[Collection[str]], Mapping[str, Outline]],
) -> set[str]:
    """The files whose versions differ from the `old` ones, and the pages that they can reach."""
    new = state.versions
    changed = {path for path, version in new.items() if old.get(path) != version}
    changed |= old.keys() - new.keys()
    if 2 * len(changed) > len(state.revisions) > 100:  # Then it is quicker to redo them all.
        return changed.union(state.revisions)
    names: set[str] = set()
    raws: set[str] = set()
    records: list[tuple[str, Source]] = []
    recast: set[str] = set()  # The pages whose records, kept apart, have changed.
    for path in changed:
        versions = [each[path] for each in (old, new) if path in each]
        for version in (each for each in versions if each.startswith(_RECORD)):
            page, address, files, _ = json.loads(version.removeprefix(_RECORD))
            recast.update({page} & state.revisions.keys())
            names |= names_at(address)
            raws.update(files)
        blobs = [version for version in versions if not version.startswith(_NO_PAGE)]
        outlines = stored_outlines(blobs)
        faces = [outlines[blob].face for blob in blobs if blob in outlines]
        if len(faces) < len(blobs):  # The titles that an old page had are no longer known.
            return changed.union(state.revisions)
        if len(faces) == 2 and faces[0] == faces[1]:
            continue
        names |= names_of(path, [title for face in faces for title in face.titles])
        if len(versions) == 1:
            names |= folder_names([path])  # A folder comes and goes with its files.
        records += [(path, face.source) for face in faces if face.source]
        raws.update(file for face in faces if face.source for file in face.source.files)
        names.update(*(names_at(face.source.resource) for face in faces if face.source))
        if any(version.startswith(_RAW) for version in versions):
            raws.add(path)
    for page in recast:
        names |= names_of(page, state.outline(page).face.titles)
    raws |= _superseded_files(state, records, names, raws) if names else set()
    of_raws = {name for raw in raws for name in names_of(raw, [])}
    for raw in raws:
        hashes = [each[raw].removeprefix(_RAW) for each in (old, new) if raw in each]
        of_raws |= state.other_names_of(raw, hashes)
    # A summary that names no source stands for the raw file of its own name.
    namesakes = {page for name in of_raws - {""} for page in state.pages_named_loosely(name)}
    names |= _names_that_lead_to(state, of_raws, namesakes)
    summaries = [page for page in namesakes if page in state.summaries]
    # A page whose record is kept apart need not name its raw file, nor a citation by address.
    for page, source in state.sources.items() if raws else ():
        if not raws.isdisjoint(source.files):
            names |= names_at(source.resource)
            if page in state.revisions:
                recast.add(page)
                names |= names_of(page, state.outline(page).face.titles)
    return changed.union(summaries, recast, state.pages_mentioning(names))


def _superseded_files(
    state: State, changed: list[tuple[str, Source]], names: set[str], raws: set[str]
) -> set[str]:
    """A claim on an old version is compared with the newest, so a change to one reaches back."""
    sources, found = state.sources, set[str]()
    waiting = changed + [
        (page, each)
        for page, each in sources.items()
        if each.supersedes
        and (raws & each.files.keys() or names & (names_of(each.supersedes.name, []) - {""}))
    ]
    while waiting:
        page, source = waiting.pop()
        older = source.supersedes and state.resolver.resolve(source.supersedes, page)
        for path in {older.path, *older.candidates} - {""} if older else ():
            raw = sources[path].raw if path in sources else path
            if raw not in found:
                found.add(raw)
                waiting += [(p, s) for p, s in sources.items() if s.supersedes and raw in s.files]
    return found


def _names_that_lead_to(state: State, of_raws: set[str], namesakes: set[str]) -> set[str]:
    """A citation reaches a raw file by its name, or through a source page or a summary page."""
    names = set(of_raws)
    for page in namesakes.union(state.pages_mentioning(names)):
        if page in state.sources or page in state.summaries:
            names |= names_of(page, state.outline(page).face.titles)
    return names


def names_of(path: str, titles: list[str]) -> set[str]:
    """The squashed names that a link to this file can hold, with `.md`, `.html` or neither.

    One is empty, since `..` squashes to nothing, and means `a.md` in the folder `a/b`.
    """
    names = {squash(name) for name in (stem(fold(path)), *titles)}
    if "%" in path:  # Logseq encodes what a file's name cannot hold.
        names.add(squash(re.sub("%(2f|3[acef]|22|7c|2a)", _decoded, stem(fold(path)))))
    return {"", *names, *(name + ending for name in names for ending in ("md", "html"))}


def _decoded(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


def folder_names(paths: Iterable[str]) -> set[str]:
    """Those of a link to a folder that holds one of these files. `..` squashes to nothing."""
    return {"", *(squash(part) for path in paths for part in path.split("/")[:-1])}
