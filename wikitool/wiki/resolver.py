"""The one resolver: which file a link means. It compares whole names and never guesses."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from wikitool import layout
from wikitool.page.facts import Facts, lines
from wikitool.page.names import fold, fold_all, squash, squash_all
from wikitool.wiki.settings import Settings

if TYPE_CHECKING:
    from wikitool.wiki.snapshot import Roles


class Resolution(NamedTuple):
    # `outside` is for a folder, a hidden file or a path beyond the wiki: nothing to check.
    answer: Literal["found", "loose", "ambiguous", "missing", "outside"]
    path: str = ""
    candidates: tuple[str, ...] = ()


MISSING = Resolution("missing")
OUTSIDE = Resolution("outside")

_Index = dict[str, list[str]]


class Resolver:
    def __init__(
        self,
        files: Collection[str],
        roles: "Roles",
        settings: Settings,
        facts: Callable[[], Mapping[str, Facts]],
    ) -> None:
        self._files = files
        self._roles = roles
        self._roots = [layout.prefix_of(root) for root in settings.pages]
        self._facts = facts
        self._answers: dict[tuple[str, str], Resolution] = {}

    def resolve(self, key: str, page: str) -> Resolution:
        """Resolve a link's key (its kind, then its target) as it stands in `page`."""
        if len(key) == 1:
            return Resolution("found", page)
        question = (key, page[: page.rfind("/") + 1])
        answer = self._answers.get(question)
        if answer is None:
            answer = self._answers[question] = self._resolve(key[0], key[1:], question[1])
        return answer

    def plain_answer(self, key: str) -> str | None:
        """The page that a key means wherever it stands, as nearly all do; else None."""
        paths = self._pages_by_name.get(f"{fold(key[1:])}.md") if key[0] != "m" else None
        return paths[0] if paths and len(paths) == 1 else None

    def pages_named(self, name: str) -> list[str]:
        return self._pages_by_name.get(f"{fold(name)}.md", [])

    def _resolve(self, kind: str, target: str, folder: str) -> Resolution:
        target = target.replace("\\", "/")
        is_relative = target.startswith(("./", "../"))
        is_absolute = target.startswith("/")
        starts = [folder] if is_relative or (kind == "m" and not is_absolute) else []
        if is_absolute or (not is_relative and "/" in target):
            own_roots = [root for root in self._roots if folder.startswith(root)]
            starts += [*own_roots, ""] if is_absolute else ["", *own_roots]
        places = [posixpath.normpath(start + target.lstrip("/")) for start in starts]
        for place in () if target.endswith("/") else places:
            if answer := self._at(place):
                return answer
        if kind == "m" and fold(places[0]) in self._folders:
            return OUTSIDE
        if not (is_relative or is_absolute) and (answer := self._by_name(target, folder)):
            return answer
        if answer := self._generated(target, places):
            return answer
        if places and _is_unlisted(places[0]):
            return OUTSIDE
        is_folder = any(fold(place) in self._folders for place in places)
        return OUTSIDE if is_folder and (kind == "m" or target.endswith("/")) else MISSING

    def _at(self, place: str) -> Resolution | None:
        for path in (f"{place}.md", place):
            if path in self._files and path not in self._generated_paths:
                return Resolution("found", path)
        for index in (self._pages_by_name, self._others_by_name):
            for wanted in _spellings(place):
                named = index.get(wanted.rpartition("/")[2], ())
                if fits := [path for path in named if fold(path) == wanted]:
                    return _one_of(fits, "found")
        return None

    def _by_name(self, target: str, folder: str) -> Resolution | None:
        if fits := _ending_in(self._pages_by_name, target):
            return _one_of(_nearest(fits, target, folder), "found")
        loose = self._loosely(target.removesuffix(".md"))
        # A page beats a raw file of its name, even a page that is only named loosely.
        fits = _ending_in(self._others_by_name, target) if not loose or "." in target else []
        if fits := [path for path in fits if not path.startswith(layout.WORK_PREFIX)]:
            return _one_of(_nearest(fits, target, folder), "found")
        return _one_of(_nearest(loose, target, folder), "loose") if loose else None

    def _loosely(self, name: str) -> list[str]:
        key = squash(name)
        by_file_name, by_title = self._loose_indexes
        titled = by_title.get(key, [])
        exact = [path for path in titled if fold(name) in map(fold, _titles(self._facts()[path]))]
        return exact or (key and (by_file_name.get(key) or titled)) or []

    def _generated(self, target: str, places: list[str]) -> Resolution | None:
        """Tried last, so that rebuilding the indexes never changes what a link means."""
        if not fold(target).removesuffix(".md").endswith(("index", "log", "provenance")):
            return None
        wanted = {spelling for place in places for spelling in _spellings(place)}
        for path in self._roles.generated:
            is_named = "/" in target or not path.endswith(layout.FOLDER_INDEX)
            is_named = is_named and f"/{fold(path)}".endswith(
                tuple(f"/{s}" for s in _spellings(target))
            )
            if is_named or fold(path) in wanted:
                return Resolution("found", path)
        return None

    @cached_property
    def _generated_paths(self) -> set[str]:
        return set(self._roles.generated)

    @cached_property
    def _pages_by_name(self) -> _Index:
        return _index_by_name(self._roles.pages)

    @cached_property
    def _others_by_name(self) -> _Index:
        return _index_by_name(
            sorted(set(self._files).difference(self._roles.pages, self._roles.generated))
        )

    @cached_property
    def _loose_indexes(self) -> tuple[_Index, _Index]:
        pages = self._facts()
        stems = [path[path.rfind("/") + 1 : -3] for path in pages]
        titled = [
            (title, p) for p, f in pages.items() if f.title or f.aliases for title in _titles(f)
        ]
        keys = squash_all([title for title, _ in titled])
        by_title = dict.fromkeys(zip(keys, (path for _, path in titled), strict=True))
        return _grouped(zip(squash_all(stems), pages, strict=True)), _grouped(by_title)

    @cached_property
    def _folders(self) -> set[str]:
        folders = {"."}
        for folder in {path.rpartition("/")[0] for path in self._files}:
            while folder:
                folders.add(fold(folder))
                folder = folder.rpartition("/")[0]
        return folders


def _titles(facts: Facts) -> list[str]:
    return [title for title in (facts.title, *lines(facts.aliases)) if title]


def _index_by_name(paths: list[str]) -> _Index:
    names = fold_all([path[path.rfind("/") + 1 :] for path in paths])
    return _grouped(zip(names, paths, strict=True))


def _grouped(pairs: Iterable[tuple[str, str]]) -> _Index:
    index: _Index = {}
    for key, path in pairs:
        if key in index:
            index[key].append(path)
        else:
            index[key] = [path]
    return index


def _spellings(target: str) -> tuple[str, ...]:
    folded = fold(target)
    return (f"{folded}.md", folded) if "." in folded else (f"{folded}.md",)


def _ending_in(index: _Index, target: str) -> list[str]:
    for wanted in _spellings(target):
        named = index.get(wanted.rpartition("/")[2], [])
        if "/" in wanted:
            whole = [path for path in named if fold(path).endswith(f"/{wanted}")]
            # `ru/x` also means `wiki-ru/x.md`, but not `guru/x.md`.
            endings = (f"-{wanted}", f"_{wanted}", f" {wanted}", f".{wanted}")
            named = whole or [path for path in named if fold(path).endswith(endings)]
        if named:
            return named
    return []


def _nearest(fits: list[str], target: str, folder: str) -> list[str]:
    """Prefer, as Obsidian does, the wiki's top folder, then the page's own, then those below it."""
    if len(fits) == 1:
        return fits
    depth = target.count("/")
    fits = (
        [path for path in fits if path.count("/") == depth]
        or [p for p in fits if p.startswith(folder) and p.count("/", len(folder)) == depth]
        or [path for path in fits if path.startswith(folder)]
        or fits
    )
    if len({fold(path) for path in fits}) == 1:
        return [path for path in fits if path.endswith((target, f"{target}.md"))] or fits
    return fits


def _one_of(fits: list[str], answer: Literal["found", "loose"]) -> Resolution:
    if len(fits) == 1:
        return Resolution(answer, fits[0])
    return Resolution("ambiguous", "", tuple(fits))


def _is_unlisted(place: str) -> bool:
    return place.startswith(".") or "/." in place or "node_modules/" in place
