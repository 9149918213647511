"""Read the names that `mv` is given: a title, a path or a folder."""

import posixpath
import unicodedata

from wikitool.edit.new_path import check_name
from wikitool.errors import WikiError
from wikitool.layout import WORK_PREFIX, prefix_of
from wikitool.page import names
from wikitool.page.targets import wikilink
from wikitool.wiki.snapshot import Snapshot


def named_folder(snapshot: Snapshot, name: str) -> str | None:
    """The folder that a name means. A page of that name wins, unless it ends in a slash."""
    if not name.endswith("/") and snapshot.resolver.resolve(wikilink(name), "").answer == "found":
        return None
    return _existing_folder(snapshot, name)


def _existing_folder(snapshot: Snapshot, name: str) -> str | None:
    for root in ("", *map(prefix_of, snapshot.settings.pages)):
        folder = posixpath.normpath(root + name)
        if any(path.startswith(f"{folder}/") for path in snapshot.files):
            return folder
    return None


def _rooted(snapshot: Snapshot, old: str, name: str) -> str:
    """A path that names no root lies in the root of `old`."""
    if name.startswith("/") or ".." in name.split("/"):
        hint = "give a name, or a path from the top of the wiki"
        raise WikiError("outside-wiki", f"{name} is not a path inside the wiki", hint)
    roots = (*map(prefix_of, snapshot.settings.pages), *snapshot.settings.raw_prefixes, WORK_PREFIX)
    name = posixpath.normpath(name)
    if not f"{name}/".startswith(roots):
        name = next((root for root in roots if old.startswith(root)), "") + name
    return name


def new_folder(snapshot: Snapshot, old: str, name: str) -> str:
    roots = (*snapshot.settings.pages, *snapshot.settings.raw)
    if old in roots:
        hint = "move it with git, and name the new root in wikitool.toml"
        raise WikiError("bad-move", f"{old} is a root of the wiki", hint)
    name = name.rstrip("/")
    is_name = "/" not in name and name not in (*roots, "..")
    new = posixpath.join(posixpath.dirname(old), name) if is_name else _rooted(snapshot, old, name)
    if f"{new}/".startswith(f"{old}/"):
        raise WikiError("bad-move", f"{old} cannot move into itself", "choose another place")
    return new


def new_file(snapshot: Snapshot, old: str, name: str) -> tuple[str, str]:
    """The new path, and the title that goes with it."""
    folder, file = posixpath.split(old)
    suffix = posixpath.splitext(file)[1]
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise WikiError("bad-name", "the new name is empty", "give a name or a path")
    if name.endswith("/") or ("/" in name and _existing_folder(snapshot, name) == name):
        return f"{_rooted(snapshot, old, name)}/{file}".removeprefix("./"), ""
    first = name.partition("/")[0]
    roots = (*snapshot.settings.pages, *snapshot.settings.raw, "work", "", ".", "..")
    # `TCP/IP` is a title; `concepts/IP` and `new/IP.md` are paths.
    if "/" in name and (
        name.endswith(suffix) or first in roots or _existing_folder(snapshot, first)
    ):
        folder, name = posixpath.split(_rooted(snapshot, old, name))
    title = name.removesuffix(suffix)
    if title == file.removesuffix(suffix):
        return posixpath.join(folder, file), ""
    if snapshot.is_page_path(old):
        check_name(names.file_name(title))
    return posixpath.join(folder, names.file_name(title) + suffix), title
