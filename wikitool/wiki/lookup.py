"""Find the page that a person or an agent named."""

from collections.abc import Sequence

from wikitool.errors import WikiError
from wikitool.page.names import fold, fold_all, stem, stems
from wikitool.page.targets import wikilink
from wikitool.result import some
from wikitool.wiki.snapshot import Snapshot

_NEAR_ENOUGH = 75


def find_file(snapshot: Snapshot, name: str) -> str:
    """Resolve a name, a title or a path to any file of the wiki."""
    name = name.strip().removeprefix("[[").removesuffix("]]").removeprefix("./")
    if name in snapshot.files:
        return name
    resolution = snapshot.resolver.resolve(wikilink(name), "") if name else None
    if resolution and resolution.path:
        return resolution.path
    if resolution and resolution.candidates:
        exact = [path for path in resolution.candidates if f"/{path}".endswith(f"/{name}.md")]
        if len(exact) == 1:  # The others differ from the name, if only in case.
            return exact[0]
        hint = f"give the path: {some(list(resolution.candidates))}"
        raise WikiError("ambiguous-page", f"several pages are named {name!r}", hint)
    near = near_name(snapshot, name)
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


def near_name(snapshot: Snapshot, name: str) -> str | None:
    """The nearest page's name. It is only ever a hint."""
    return snapshot.view(_NearNames)[fold(stem(name))]


class _NearNames(dict[str, str | None]):
    """A cache of the nearest name, by folded name. Many dead links ask for the same few."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._stems = stems(snapshot.roles.pages)
        self._folded = fold_all(self._stems)

    def __missing__(self, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        match = process.extractOne(name, self._folded, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
        self[name] = near = self._stems[match[2]] if match else None
        return near


def chosen_paths(snapshot: Snapshot, names: Sequence[str]) -> set[str]:
    """The files that these names select. Each name is a file or a folder."""
    chosen = set()
    for name in names:
        folder = "" if name == "." else name.removeprefix("./").rstrip("/") + "/"
        candidates = () if name in snapshot.files else snapshot.files
        inside = [path for path in candidates if path.startswith(folder)]
        chosen.update(inside or [find_file(snapshot, name)])
    return chosen
