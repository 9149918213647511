"""Find the page that a person or an agent named."""

from collections.abc import Iterable

from wikitool.errors import WikiError
from wikitool.page.names import fold, stem
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot


def find_file(snapshot: Snapshot, name: str) -> str:
    """Resolve a name, a title or a path to any file of the wiki."""
    name = name.strip().removeprefix("[[").removesuffix("]]").removeprefix("./")
    if name in snapshot.files:
        return name
    resolution = snapshot.resolver.resolve(f"w{name}", "") if name else None
    if resolution and resolution.path:
        return resolution.path
    if resolution and resolution.candidates:
        hint = f"give the path: {some(list(resolution.candidates))}"
        raise WikiError("ambiguous-page", f"several pages are named {name!r}", hint)
    near = NearNames(snapshot.roles.pages).nearest(name)
    hint = f"did you mean {near!r}?" if near else "find it with `wikitool search WORDS`"
    raise WikiError("no-such-page", f"no page is named {name!r}", hint)


def find_page(snapshot: Snapshot, name: str) -> str:
    """Like `find_file`, for what may be edited as a page."""
    path = find_file(snapshot, name)
    if snapshot.is_raw(path):
        hint = "ingest the new version with `wikitool ingest FILE --supersedes ID`"
        raise WikiError("not-a-page", f"{path} is a source, and sources are never edited", hint)
    if path in snapshot.roles.generated:
        hint = "edit the pages; `wikitool index rebuild` writes this file"
        raise WikiError("not-a-page", f"{path} is generated", hint)
    if not snapshot.is_page_path(path) or path in snapshot.symlinks:
        hint = f"pages are the .md files, not symlinks, in {some(list(snapshot.settings.pages))}"
        raise WikiError("not-a-page", f"{path} is not a page", hint)
    return path


class NearNames:
    """A near name is only ever a hint."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._names = {fold(stem(path)): stem(path) for path in paths}
        self._folded = list(self._names)

    def nearest(self, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        match = process.extractOne(
            fold(stem(name)), self._folded, scorer=fuzz.ratio, score_cutoff=72
        )
        return self._names[match[0]] if match else None
