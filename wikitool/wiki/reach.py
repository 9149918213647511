"""Which pages a change can reach: those whose links or citations may now mean something else."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping

from wikitool.page.names import fold, squash, stem
from wikitool.page.outline import Face, Source
from wikitool.wiki.roles import Roles

_LINKED_ROLES = ("generated", "histories", "others")


def file_versions(
    roles: Roles,
    revisions: Mapping[str, str],
    sources: Mapping[str, Source],
    raw_hashes: Mapping[str, str],
) -> dict[str, str]:
    """A version for every file.

    A page's version is its blob id. A file that is only ever linked to has its role as its version.
    A citation reaches a raw file through its source page, or the page through the raw file, so the
    version of each is followed by a space and a digest of both.
    """
    versions = dict(revisions)
    for role in _LINKED_ROLES:
        versions |= dict.fromkeys(getattr(roles, role), role)
    evidence = dict(raw_hashes)
    for page, source in sources.items():
        record = f"{page} {source} {[raw_hashes.get(file) for file in source.files]}"
        for path in {page, *source.files} & versions.keys():
            evidence[path] = evidence.get(path, "") + record
    # Two pages may record one raw file, and then either can say how it is read.
    for page, source in sources.items():
        evidence[page] += evidence.get(source.raw, "")
    for path, text in evidence.items():
        versions[path] += f" {hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()}"
    return versions


def touched_names(
    path: str, old: str | None, new: str | None, face_of: Callable[[str], Face | None]
) -> set[str] | None:
    """The squashed names by which a link could notice that a file's version has changed.

    `face_of` takes a blob id. The answer is None if an old page's titles are no longer known.
    """
    blobs = [version.partition(" ")[0] for version in (old, new) if version and _is_page(version)]
    faces = [face for face in map(face_of, blobs) if face]
    if len(faces) < len(blobs):
        return None
    is_same_source = (old or "").partition(" ")[2] == (new or "").partition(" ")[2]
    if len(faces) == 2 and faces[0] == faces[1] and is_same_source:
        return set()
    names = names_of(path, [title for face in faces for title in face.titles])
    if old is None or new is None:
        names |= folder_names([path])  # A folder comes and goes with its files.
    return names


def names_of(path: str, titles: list[str]) -> set[str]:
    """The squashed names that a link to this file can hold, with or without `.md` in any case.

    One is empty, since `..` squashes to nothing, and means `a.md` in the folder `a/b`.
    """
    names = {squash(name) for name in (stem(fold(path)), *titles)}
    if "%" in path:  # Logseq encodes what a file's name cannot hold.
        names.add(squash(re.sub("%(2f|3[acef]|22|7c|2a)", _decoded, stem(fold(path)))))
    return {"", *names, *(f"{name}md" for name in names)}


def _decoded(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


def folder_names(paths: Iterable[str]) -> set[str]:
    """Those of a link to a folder that holds one of these files. `..` squashes to nothing."""
    return {"", *(squash(part) for path in paths for part in path.split("/")[:-1])}


def _is_page(version: str) -> bool:
    return version.partition(" ")[0] not in _LINKED_ROLES
