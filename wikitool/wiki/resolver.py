"""The one resolver: which file a link means. It compares whole names and never guesses."""

import posixpath
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from wikitool import layout
from wikitool.lazy import lazy, regex
from wikitool.page.names import fold, squash
from wikitool.page.outline import Outline
from wikitool.page.targets import LinkKind, Target
from wikitool.wiki.contents import Contents


class Resolution(NamedTuple):
    # `outside` is for a folder, a hidden file, a path beyond the wiki or a template's variable.
    answer: Literal["found", "loose", "ambiguous", "missing", "outside"]
    path: str = ""
    candidates: tuple[str, ...] = ()


MISSING = Resolution("missing")
OUTSIDE = Resolution("outside")

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")

_MOST_CACHED = 2**16
_TEMPLATE_VARIABLES = ("{{", "{%", "<%", "${")
_ENCODED_BY_LOGSEQ = regex(r'[/<>:"|?*]')


class Resolver:
    """Resolves links in one state of a wiki.

    A link is tried as a path, then as the end of a path, then loosely as a title or an alias, and
    at last as the name of a generated file.
    """

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._roots = [layout.prefix_of(root) for root in contents.settings.pages]
        self._raw_roots = contents.settings.raw_prefixes
        self._resolve_in = lru_cache(_MOST_CACHED)(self._resolve)
        self._last: tuple[str, dict[Target, Resolution]] = ("", {})

    def resolve(self, target: Target, page: str) -> Resolution:
        """What a link means as it stands in `page`."""
        if not target.name:
            return Resolution("found", page)
        return self._resolve_in(target.kind, target.name, page[: page.rfind("/") + 1])

    def resolve_all(self, outline: Outline, page: str) -> dict[Target, Resolution]:
        """What each link of a page means. Several rules ask in turn, so the last answer is kept."""
        last_page, resolutions = self._last
        if last_page != page:
            targets = {link.target for link in outline.links}
            resolutions = {target: self.resolve(target, page) for target in targets}
            self._last = page, resolutions
        return resolutions

    def pages_named(self, name: str) -> list[str]:
        return self._pages_called(f"{fold(name)}.md")

    def _resolve(self, kind: LinkKind, target: str, folder: str) -> Resolution:
        target = target.replace("\\", "/")
        if kind == LinkKind.PATH:
            vaults = ["", *(root for root in self._roots if folder.startswith(root))]
            return next(filter(None, (self._at_path(vault + target) for vault in vaults)), MISSING)
        is_markdown = kind == LinkKind.MARKDOWN
        is_relative = target.startswith(("./", "../"))
        is_absolute = target.startswith("/")
        starts = [folder] if is_relative or (is_markdown and not is_absolute) else []
        if is_absolute or (not is_relative and "/" in target):
            own_roots = [root for root in self._roots if folder.startswith(root)]
            starts += [*own_roots, ""] if is_absolute else ["", *own_roots]
        places = [posixpath.normpath(start + target.lstrip("/")) for start in starts]

        if not target.endswith("/"):
            for place in places:
                if answer := self._at_path(place):
                    return answer
        if is_markdown and fold(places[0]) in self._folders:
            return OUTSIDE
        if kind == LinkKind.BARE_NAME and (answer := self._raw_file(target)):
            return answer
        if not (is_relative or is_absolute) and (answer := self._by_name(target, folder)):
            return answer
        if answer := self._generated_file(target, places):
            return answer
        if is_markdown and (answer := self._by_site_address(target, folder)):
            return answer
        if places and _is_hidden(self._below_its_raw_root(places[0])):
            return OUTSIDE
        if any(opening in target for opening in _TEMPLATE_VARIABLES):
            return OUTSIDE
        may_be_folder = is_markdown or target.endswith("/")
        if may_be_folder and any(fold(place) in self._folders for place in places):
            return OUTSIDE
        return MISSING

    def _at_path(self, place: str) -> Resolution | None:
        for path in (f"{place}.md", place):
            if path in self._contents.files and path not in self._generated_paths:
                return Resolution("found", path)
        for named in (self._pages_called, self._other_files_called):
            for wanted in _spellings(place):
                fits = [path for path in named(wanted.rpartition("/")[2]) if fold(path) == wanted]
                if fits:
                    return _one_of(fits, "found")
        return None

    def _by_name(self, target: str, folder: str) -> Resolution | None:
        if fits := _ending_in(self._pages_called, target) or self._named_by_logseq(target):
            return _one_of(_nearest(fits, target, folder), "found")
        loose = self._by_title_or_loose_name(target.removesuffix(".md"))
        # A page beats a raw file of its name, even a page that is only named loosely.
        fits = _ending_in(self._other_files_called, target) if not loose or "." in target else []
        if fits := [path for path in fits if not path.startswith(layout.WORK_PREFIX)]:
            return _one_of(_nearest(fits, target, folder), "found")
        return _one_of(_nearest(loose, target, folder), "loose") if loose else None

    def _below_its_raw_root(self, place: str) -> str:
        """Strip the source root, which may be hidden itself: only what is hidden in it counts."""
        return place.removeprefix(next(filter(place.startswith, self._raw_roots), ""))

    def _raw_file(self, name: str) -> Resolution | None:
        """A bare name means the raw file whose path ends so, even where a page has that name.

        It may also start above the wiki, as a path from the top of a larger repository does.
        """
        wanted = "/" + fold(posixpath.normpath(name)).rpartition("../")[2].lstrip("/")
        if wanted.endswith(PICTURES):  # `cover: weir.png` is no citation.
            return None
        fits = [
            path
            for path in self._contents.files_named(wanted.rpartition("/")[2])
            if path.startswith(self._raw_roots)
            if f"/{fold(path)}".endswith(wanted) or wanted.endswith(f"/{fold(path)}")
        ]
        return _one_of(fits, "found") if fits else None

    def _by_site_address(self, target: str, folder: str) -> Resolution | None:
        """A site serves `concepts/otter.md` as `/concepts/otter/` or as `otter.html`."""
        if not (target.startswith("/") or target.endswith(("/", ".html"))):
            return None
        name = posixpath.normpath(target.removesuffix(".html")).rpartition("../")[2].strip("/")
        below_a_base = name.partition("/")[2] if target.startswith("/") else ""
        # Only an address that no file could have: `/otter.md` must say where the page lies.
        names = (name, below_a_base) if "/" in below_a_base else (name,)
        for each in () if name.endswith(".md") or name == "." else names:
            if fits := _ending_in(self._pages_called, each):
                return _one_of(_nearest(fits, each, folder), "found")
        return None

    def _named_by_logseq(self, title: str) -> list[str]:
        """Logseq keeps `animals/otter` in `animals%2Fotter.md` or `animals___otter.md`."""
        if not _ENCODED_BY_LOGSEQ.search(title):
            return []
        encoded = _ENCODED_BY_LOGSEQ.sub(lambda match: f"%{ord(match[0]):02X}", title)
        return self.pages_named(encoded) or self.pages_named(encoded.replace("%2F", "___"))

    def _by_title_or_loose_name(self, name: str) -> list[str]:
        squashed = squash(name)
        titled = self._contents.pages_titled(squashed)
        exact = [
            path
            for path in titled
            if fold(name) in map(fold, self._contents.outline(path).face.titles)
        ]
        if exact or not squashed:
            return exact
        return self._contents.pages_named_loosely(squashed) or titled

    def _generated_file(self, target: str, places: list[str]) -> Resolution | None:
        """This is tried last, so that rebuilding the indexes never changes what a link means."""
        if not fold(target).removesuffix(".md").endswith(("index", "log", "provenance")):
            return None
        wanted = {spelling for place in places for spelling in _spellings(place)}
        endings = tuple(f"/{spelling}" for spelling in _spellings(target))
        for path in self._contents.roles.generated:
            can_be_named = "/" in target or not path.endswith(layout.FOLDER_INDEX)
            if fold(path) in wanted or (can_be_named and f"/{fold(path)}".endswith(endings)):
                return Resolution("found", path)
        return None

    def _pages_called(self, folded_name: str) -> list[str]:
        return list(filter(self._contents.is_page, self._contents.files_named(folded_name)))

    def _other_files_called(self, folded_name: str) -> list[str]:
        return [
            path
            for path in self._contents.files_named(folded_name)
            if not self._contents.is_page(path) and path not in self._generated_paths
        ]

    @lazy
    def _generated_paths(self) -> set[str]:
        return set(self._contents.roles.generated)

    @lazy
    def _folders(self) -> set[str]:
        folders = {"."}
        for folder in {path.rpartition("/")[0] for path in self._contents.files}:
            while folder:
                folders.add(fold(folder))
                folder = folder.rpartition("/")[0]
        return folders


def _spellings(target: str) -> tuple[str, ...]:
    folded = fold(target)
    return (f"{folded}.md", folded) if "." in folded else (f"{folded}.md",)


def _ending_in(files_named: Callable[[str], list[str]], target: str) -> list[str]:
    for wanted in _spellings(target):
        named = files_named(wanted.rpartition("/")[2])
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


def _is_hidden(place: str) -> bool:
    return place.startswith(".") or "/." in place or "node_modules/" in place
