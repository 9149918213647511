"""Find the style sheets that a viewer of the wiki applies to a page.

No list of site generators could be complete. So the search starts from the files that any of them
keeps above its pages, and follows the names in those: `mkdocs.yml` names a sheet, which imports
another. A sheet that this does not reach, such as a code sample, applies to nothing. A doubtful one
counts as applied, since a leak cannot be taken back and the export says what it removed.
"""

import json
import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from wikitool.lazy import regex
from wikitool.page.decoding import decode
from wikitool.page.hiding_styles import hiding_selectors
from wikitool.wiki.blobs import blob_id
from wikitool.wiki.snapshot import Snapshot

# Sheets, and the settings, templates and scripts that can load one.
_MAY_LOAD = regex(
    r"(?i)(?:\.(?:s?css|sass|less|ya?ml|toml|json|edn|html?|njk|liquid|hbs|astro|vue|svelte"
    r"|[cm]?[jt]sx?|py|rb|php|sh)|/(?:makefile|justfile))$"
)
_IRRELEVANT = regex(r"/wikitool\.toml$|/node_modules/.*(?<!css)$")
# Where viewers look without being told, from a folder above the page. Its settings lie right in it.
_USUAL_PLACE = regex(
    r"(?i)(?:(?:custom|extra|main|obsidian|publish|site|styles?|theme)\.css|[^/]+(?<!\.css)"
    r"|(?:_?(?:assets|css|logseq|sass|src|static|styles?|stylesheets|theme)/)+[^/]+"
    r"|(?:_?(?:config|includes|layouts|overrides|quartz)|\.\w+)/.+)"
)
_IN_HIDDEN_FOLDERS = (".v*press/*", ".v*press/[st]*/**/*", ".vscode/*", ".github/workflows/*")
# A web page with neither a template's marks nor a script cannot show Markdown.
_SHOWS_OTHER_FILES = regex(r"\{[{%]|<[%?]|\$body\$|<script")
_NAME = regex(r"(?<![\w./-])[./-]*+\w[\w./-]*+")
_LARGEST_SETTINGS = 1_000_000  # In bytes. A larger file is data.
_LEADS_UP = regex(r"""(?<![^\s"'=])\.\.(?![^\s"'/])[\w./-]*+""")


class StyleSheets:
    """The sheets that hide something. Inside this class every path is absolute."""

    def __init__(self, root: Path, snapshot: Snapshot, paths: Collection[str]) -> None:
        self._root = root.as_posix()
        self._above_root = _folders_above(root)
        vaults = list(dict.fromkeys(root / each for each in (".", *snapshot.settings.pages)))
        snippets = [each for vault in vaults for each in _enabled_snippets(vault)]
        # A source's sheet styles no page.
        files = [root / p for p in paths if _MAY_LOAD.search(f"/{p}") and not snapshot.is_raw(p)]
        for pattern in _IN_HIDDEN_FOLDERS:
            files += sorted(each for vault in vaults for each in vault.glob(pattern))
        texts = _texts(each for each in (*files, *snippets) if each.suffix.lower() == ".css")
        self._hiding = {path: text for path, text in texts.items() if hiding_selectors(text)}
        self._texts: dict[str, str] = {}
        if self._hiding:
            # A link to the pages, such as a site's `content`, is read as the name that it holds.
            links = {f"{self._root}/{p}": decode(snapshot.read(p))[0] for p in snapshot.symlinks}
            files += sorted(each for folder in self._above_root for each in folder.iterdir())
            self._texts = dict(sorted(links.items())) | _texts([*files, *snippets])
        self.digest = blob_id(repr(self._texts).encode(errors="replace"))
        self._by_name = _by_name(self._texts)
        self._everywhere = [each.as_posix() for each in snippets if each.as_posix() in self._texts]
        self._leading_up = {
            path: {_resolved(path, name) for name in _LEADS_UP.findall(text)}
            for path, text in self._texts.items()
        }
        self._reached = cache(self._reach)
        self._named_by = cache(lambda path: self._named(path, _names_in(self._texts[path])))

    def of_page(self, path: str, links: str) -> dict[str, str]:
        """The text of each sheet that applies, by its path. `links` is where the page names any."""
        if not self._hiding:
            return {}
        names = frozenset(name for name in _names_in(links) if name.lower().endswith(".css"))
        reached = self._reached(posixpath.dirname(f"{self._root}/{path}"), names)
        applied = sorted(reached & self._hiding.keys())
        return {each.removeprefix(f"{self._root}/"): self._hiding[each] for each in applied}

    def _reach(self, folder: str, names: frozenset[str]) -> set[str]:
        """The files that a viewer may load for a page in `folder` that has these names."""
        above = {folder, *(each.as_posix() for each in Path(folder).parents)}
        waiting = {*self._everywhere, *self._named(f"{folder}/", names)}
        # A site may also lie beside the pages, and take them from `../kb`.
        beside = {posixpath.dirname(path) for path, to in self._leading_up.items() if to & above}
        inside = {each for each in above if each.startswith(self._root)}
        for start in (*inside, *beside, *map(Path.as_posix, self._above_root)):
            below = self._by_name.get(start, ())
            waiting.update(path for path in below if self._is_in_usual_place(path, start))
        seen = set(above)  # Naming the pages' folder does not load all that is in it.
        while waiting := waiting - seen:
            seen |= waiting
            files = {path for name in waiting for path in self._by_name.get(name, ())}
            waiting = files.union(*map(self._named_by, waiting & self._texts.keys()))
        return seen

    def _is_in_usual_place(self, path: str, folder: str) -> bool:
        below = path.removeprefix(f"{folder}/")
        if "/" not in below and below.endswith((".html", ".htm")):
            return bool(_SHOWS_OTHER_FILES.search(self._texts[path]))
        return bool(_USUAL_PLACE.fullmatch(below))

    def _named(self, holder: str, names: Iterable[str]) -> set[str]:
        """The keys of `_by_name` that these names mean: files, or folders such as a theme's."""
        found: set[str] = set()
        for name in names:
            starts = (holder, f"{self._root}/")
            places = {_resolved(at, way + name) for at in starts for way in ("", "themes/")}
            # A name may start at a folder or an address that only the viewer knows.
            endings = [each for each in _endings(name) if each in self._by_name]
            found.update(places & self._by_name.keys() or endings[:1])
        return found


def _names_in(text: str) -> set[str]:
    return set(_NAME.findall(unquote(text)))


def _resolved(holder: str, name: str) -> str:
    return posixpath.normpath(f"{posixpath.dirname(holder)}/{name}")


def _endings(path: str) -> list[str]:
    """For `a/b/c.css`: itself, `b/c.css` and `c.css`."""
    parts = path.strip("/").split("/")[-10:]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """The files by their paths, those paths' endings, and the folders that they lie in."""
    found = defaultdict(list)
    for path in paths:
        folders = (each.as_posix() for each in Path(path).parents)
        # Sass imports a sheet without its suffix, and of a name with spaces only the end is seen.
        shortened = (path.removesuffix(".css"), *_NAME.findall(path)[-1:])
        for name in {path, *shortened, *_endings(path), *folders}:
            found[name].append(path)
    return found


def _texts(files: Iterable[Path]) -> dict[str, str]:
    return {each.as_posix(): decode(each.read_bytes())[0] for each in filter(_may_load, files)}


def _may_load(file: Path) -> bool:
    path = file.as_posix()
    if not _MAY_LOAD.search(path) or _IRRELEVANT.search(path) or not file.is_file():
        return False
    # A sheet that cannot be read stops the export, since what it hides would leak.
    is_sheet = file.suffix.lower() == ".css"
    return is_sheet or (file.stat().st_size <= _LARGEST_SETTINGS and os.access(file, os.R_OK))


def _folders_above(root: Path) -> list[Path]:
    """The folders above the wiki, up to the top of its repository."""
    folders = [root, *root.parents]
    top = next((n for n, each in enumerate(folders) if (each / ".git").exists()), 0)
    return folders[1 : top + 1]


def _enabled_snippets(vault: Path) -> Iterator[Path]:
    folder = vault / ".obsidian"
    with suppress(OSError, ValueError, KeyError, TypeError):
        names = json.loads((folder / "appearance.json").read_bytes())["enabledCssSnippets"]
        yield from (each for each in sorted(folder.glob("snippets/*.css")) if each.stem in names)
