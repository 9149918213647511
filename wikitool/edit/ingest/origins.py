"""Where each source was read from, and which of those places this clone may read again.

Anyone who can push can write a page, so a page's `origin` leads only to what git tracks. All else
is followed on the word of this clone's own notes. They lie in git's folder, which no push reaches.
Where that is missing or read-only, as in a sandbox, they lie in the state folder.
"""

import hashlib
import json
import os
import posixpath
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from wikitool.claims.citations import successors
from wikitool.edit.source_record import record_in
from wikitool.errors import GitError
from wikitool.git.history import deleted_lines
from wikitool.git.work_tree import tracked_paths
from wikitool.layout import SOURCE_RECORDS_PREFIX
from wikitool.lazy import lazy
from wikitool.page.names import stem
from wikitool.page.source_names import is_an_address
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.state import replace_file

OUTSIDE = "…/"  # Stands for the part of a path that no page gives away.
_HOMES = ("home", "users")


class Note(msgspec.Struct, omit_defaults=True):
    """What this clone knows of one file or address."""

    is_named: bool = False  # Whether the user named it, and not only a page's `origin`.
    origin: str = ""  # As its source page has it.
    versions: list[str] = []  # The hashes that were stored from it. They say which source it is.
    seen: str = ""  # The hash of what was last read there,
    seen_as: str = ""  # and that of the version which had the same text. Empty if none is wanted.
    conditions: dict[str, str] = {}  # The headers that ask a server whether it has changed since.


class Notes(msgspec.Struct, omit_defaults=True):
    places: dict[str, Note] = {}
    folders: list[str] = []


class Origins:
    """A place is an address, a path from the wiki's root within its repository, or a full path."""

    def __init__(self, wiki: WikiHandle, snapshot: Snapshot) -> None:
        self._wiki, self._snapshot = wiki, snapshot
        repository = None
        with suppress(GitError):  # Git may be missing, or refuse the repository.
            repository = wiki.git.repository
        prefix = repository.prefix if repository else ""
        self._top = os.path.normpath(wiki.root / ("../" * prefix.count("/")))
        name = f"origins-{zlib.crc32(os.fsencode(prefix)):08x}.json"
        self._spare = _spare_file(wiki)
        self._file = repository.git_dir / "wikitool" / name if repository else self._spare
        self._real = cache(os.path.realpath)
        self._saved = b""
        self.notes = Notes()
        with suppress(OSError, ValueError, msgspec.DecodeError):
            self._saved = (self._spare if self._has_a_spare() else self._file).read_bytes()
            self.notes = msgspec.convert(json.loads(self._saved), Notes)

    def save(self) -> None:
        """Call this under the wiki's lock, before writing sources: a kill then loses nothing."""
        # Unlike msgspec, json carries a file name that is not valid Unicode.
        data = json.dumps(msgspec.to_builtins(self.notes)).encode()
        if data == (self._saved or b"{}"):
            return
        try:
            self._file.parent.mkdir(exist_ok=True)
            replace_file(self._file, data)
        except OSError:
            replace_file(self._spare, data)
        else:
            if self._file != self._spare:  # So a spare that exists is always the newer.
                self._spare.unlink(missing_ok=True)

    def _has_a_spare(self) -> bool:
        """A spare file that git tracks is not trusted, since anybody may have pushed it."""
        name = self._spare.name
        return self._spare.exists() and not any(
            path.casefold().endswith(name) for path in tracked_paths(self._wiki.git)
        )

    def note(self, place: str) -> Note:
        return self.notes.places.setdefault(place, Note())

    def place_of(self, path: Path) -> str:
        """A path's place. A symlink keeps its own name, since it may later point elsewhere."""
        full = os.path.realpath(path)
        if not path.is_dir():
            full = os.path.join(os.path.realpath(path.parent), path.name)
        if not (is_within(full + os.sep, self._top) and full.isprintable()):
            return full
        return Path(os.path.relpath(full, self._wiki.root)).as_posix()

    def path_of(self, place: str) -> str:
        return os.path.normpath(os.path.join(self._wiki.root, place))

    def fields_for(self, file: Path, folder: Path | None) -> dict[str, str]:
        """The fields that record a file's origin, without giving away the user's home folder."""
        place = self.place_of(file)
        if not os.path.isabs(place):
            around = self.place_of(folder) if folder else ""
            return {"origin": place, "origin_folder": "" if os.path.isabs(around) else around}
        path, home = Path(place), Path(os.path.realpath(os.path.expanduser("~")))
        top = Path(os.path.realpath(folder)).parent if folder else path.parent
        if path.is_relative_to(home) and home.is_relative_to(top):
            top = home
        parts = path.relative_to(top).parts if path.is_relative_to(top) else (path.name,)
        if top.name.lower() in _HOMES and top != home:  # As on another system's disk.
            parts = parts[1:] or parts
        label = OUTSIDE + os.fsencode("/".join(parts)).decode(errors="replace")
        return {"origin": label, "origin_folder": ""}

    def last_from(self, file: Path) -> list[str]:
        """The sources that came from this file, by the notes of earlier versions of wikitool."""
        name = hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:32]
        with suppress(OSError):
            sha256 = (self._wiki.own_state / "origins" / name).read_text("ascii", "replace")
            return self.by_hash.get(sha256, [])
        return []

    @lazy
    def current(self) -> list[str]:
        """The source pages that have no newer version. Of twins, the later comes last."""
        superseded = self._snapshot.view(successors)
        pages = (page for page in self._snapshot.sources if page not in superseded)
        return sorted(pages, key=lambda page: len(stem(page)))

    @lazy
    def by_hash(self) -> dict[str, list[str]]:
        """The current sources of which some version has each hash."""
        newest, found = self._snapshot.view(successors), dict[str, list[str]]()
        for page, source in self._snapshot.sources.items():
            found.setdefault(source.sha256, []).append(newest.get(page, page))
        return found

    @lazy
    def pages(self) -> dict[str, str]:
        """The source at each place. Only `may_read` says whether the place may be read."""
        sources, found = self._snapshot.sources, {}
        for page in self.current:
            origin, address = sources[page].origin, sources[page].resource
            if origin and not origin.startswith(OUTSIDE) and not os.path.isabs(origin):
                found[posixpath.normpath(origin)] = page
            elif not origin and is_an_address(address):
                found[address] = page
        named = {page: place for place, page in found.items()}
        for place, note in self.notes.places.items():
            fits = [page for sha in reversed(note.versions) for page in self.by_hash.get(sha, ())]
            if not os.path.isabs(place):
                fits = [p for p in fits if place in (sources[p].origin, sources[p].resource)]
            if fits := [page for page in fits if named.get(page, place) == place]:
                found[place] = min(fits, key=lambda page: sources[page].origin != note.origin)
        return found

    def page_at(self, place: str) -> str | None:
        """Like `pages.get`, but reads no page for an outside file that has no note."""
        is_unknown = not place or (os.path.isabs(place) and place not in self.notes.places)
        return None if is_unknown else self.pages.get(place)

    @lazy
    def places(self) -> dict[str, str]:
        return {page: place for place, page in self.pages.items()}

    @lazy
    def folders(self) -> list[str]:
        """The folders in which a refresh looks for new files."""
        named = {self._snapshot.sources[page].origin_folder for page in self.current} - {""}
        tracked = {
            folder
            for folder in map(posixpath.normpath, named.difference(self.notes.folders))
            if f"{self.path_of(folder)}{os.sep}".startswith(self._top + os.sep)
            and any(is_within(path, folder) for path in self._tracked)
        }
        return sorted(tracked.union(self.notes.folders))

    @lazy
    def removed(self) -> set[str]:
        """The hashes in the records that were deleted, in whichever clone."""
        patterns = ("*.md", f"{SOURCE_RECORDS_PREFIX}*")
        lines = (line for p in patterns for line in deleted_lines(self._wiki.git, p, "sha256:"))
        return {line.partition(":")[2].strip(" \"'").lower() for line in lines}

    @lazy
    def ocr_languages(self) -> dict[str, str]:
        """The OCR language of each place whose scan was read in one that the user named."""
        snapshot = self._snapshot
        named = {
            place: snapshot.page(record_in(snapshot, page)).text_of("ocr_language")
            for place, page in self.pages.items()
            if snapshot.sources[page].ocr
        }
        return {place: language for place, language in named.items() if language}

    def ocr_language_in(self, folder: Path) -> str:
        """A new scan is read like those beside it."""
        top = self.place_of(folder) if self.ocr_languages else ""
        return next((each for at, each in self.ocr_languages.items() if is_within(at, top)), "")

    def may_read(self, place: str, folder: str = "") -> bool:
        """Whether a refresh may read this file. `folder` is the one that it was found in."""
        is_named = self.notes.places.get(place, Note()).is_named or (
            folder in self.notes.folders and is_within(place, folder)
        )
        if os.path.isabs(place):
            return is_named
        # Within the repository, a push could have put a symlink in a file's place.
        path = self.path_of(place)
        is_plain = self._real(os.path.dirname(path)) == os.path.dirname(path)
        return is_plain and not os.path.islink(path) and (is_named or place in self._tracked)

    @lazy
    def _tracked(self) -> set[str]:
        """The paths that git tracks, without hidden files, which ingesting a folder skips too."""
        outer = os.path.relpath(self._top, self._wiki.root)
        paths = tracked_paths(self._wiki.git, outer)
        return {p for p in paths if not any(n[0] == "." and n != ".." for n in p.split("/"))}


def _spare_file(wiki: WikiHandle) -> Path:
    """The notes' fallback. A push or an archive can reach its folder, but not guess its name."""
    this_copy = os.fsencode(f"{wiki.root} {wiki.root.stat().st_ino}")
    return wiki.own_state / f"origins-{hashlib.sha256(this_copy).hexdigest()[:32]}.json"


def is_within(place: str, folder: str) -> bool:
    if os.path.isabs(folder):
        return place.startswith(folder.rstrip(os.sep) + os.sep)
    inner = posixpath.relpath(f"/{'_/' * 32}{place}", f"/{'_/' * 32}{folder}")
    return not (os.path.isabs(place) or is_an_address(place) or inner.startswith("../"))
