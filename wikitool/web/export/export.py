"""Write every reading view of what git would commit."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from wikitool import layout
from wikitool.errors import ChecksFailed, WikiError
from wikitool.git.work_tree import ignored_paths
from wikitool.lazy import lazy, regex
from wikitool.lint.rule import Scope
from wikitool.lint.rules import secret
from wikitool.lint.running import run_rules
from wikitool.page.model import parse
from wikitool.query.tables import with_parents
from wikitool.result import Result, some
from wikitool.store.blobs import blob_id
from wikitool.store.parallel import map_unordered
from wikitool.web import addresses
from wikitool.web.comments import with_empty_comments
from wikitool.web.export.folder import SiteFolder
from wikitool.web.export.search_index import Entry, SearchIndex
from wikitool.web.site import Site
from wikitool.web.view import STATIC, View, html_of
from wikitool.web.views import evidence, graph, home, lists, page, search, source
from wikitool.web.views.source_text import SourceTexts
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.work_tree import WorkTree

_FOR_THE_OWNER = ("review.", "live.", "search-server.")
_BETWEEN_WORDS = regex(r"(?=<(?:br|div|h\d|li|p|pre|t[dh])\b)")
_NOT_WORDS = ".note-mark, .embed, math"


@dataclass
class Exported(Result):
    folder: str
    pages: int
    files: int
    written: int
    removed: int
    with_sources: bool
    dry_run: bool


class _MadePage(NamedTuple):
    files: dict[str, bytes]  # By address.
    linked_files: list[str]
    entry: Entry


class _Committable(WorkTree):
    """The work tree without some files. No view can then give away so much as their titles."""

    def __init__(self, wiki: WikiHandle, left_out: Callable[[str], bool]) -> None:
        super().__init__(wiki.root, wiki.settings, wiki.catalog)
        self._left_out = left_out

    @property
    def files(self) -> Collection[str]:
        return self._kept

    @lazy
    def _kept(self) -> Collection[str]:
        return dict.fromkeys(path for path in super().files if not self._left_out(path))


class _Uncommented(_Committable):
    """Its pages' comments are empty, so no heading's id, backlink or quotation comes from one."""

    def read_page(self, path: str) -> bytes:
        data = super().read_page(path)
        if b"%%" not in data and b"<!--" not in data:
            return data
        written = parse(data, self.settings.limits)
        if written.unreadable:
            return data
        header = written.text[: written.body_start]
        return (header + with_empty_comments(written.body)).encode()

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        # Kept apart from the ids of the files' own bytes, which every other command relies on.
        return self._digests("uncommented", paths, lambda path: blob_id(self.read_page(path)))


def export(
    wiki: WikiHandle,
    folder: Path,
    *,
    with_sources: bool = False,
    dry_run: bool = False,
    progress: Callable[[int, int, str], None] = lambda done, total, label: None,
) -> Exported:
    place = folder.resolve()
    inner = _place_in_wiki(wiki, place)
    site = _site(wiki, inner, with_sources)
    out = SiteFolder(place, dry_run)
    result = Exported(str(folder), len(site.cards), 0, 0, 0, with_sources, dry_run)
    try:
        if inner:
            out.write(".gitignore", b"*\n")
            result.warnings.append(
                f"git ignores {inner}, so that the site is not published as pages"
            )
        _write_site(wiki, site, out, progress)
    except BaseException:
        out.note_interruption()
        raise
    result.removed, result.files, result.written = out.finish(), len(out.kept), out.written
    return result


def _place_in_wiki(wiki: WikiHandle, place: Path) -> str:
    """The folder as a prefix of paths; empty if it lies outside the wiki."""
    hint = "name a folder of its own, such as ../site"
    if wiki.root.is_relative_to(place):
        raise WikiError("inside-wiki", f"{place} holds the wiki itself", hint)
    if not place.is_relative_to(wiki.root):
        return ""
    inner = f"{place.relative_to(wiki.root).as_posix()}/"
    roots = filter(None, map(layout.prefix_of, (*wiki.settings.pages, *wiki.settings.raw, ".git")))
    if inner.startswith(tuple(roots)):
        raise WikiError("inside-wiki", f"{inner} lies among the wiki's own files", hint)
    return inner


def _site(wiki: WikiHandle, inner: str, with_sources: bool) -> Site:
    wiki.recover()
    ignored = set(ignored_paths(wiki.git))
    folders = tuple(filter(None, (inner, *(path for path in ignored if path.endswith("/")))))

    def is_ignored(path: str) -> bool:
        return path in ignored or path.startswith(folders)

    # An ignored source stays in the snapshot, so that its quotations are still checked.
    raw_prefixes = wiki.settings.raw_prefixes

    def is_left_out(path: str) -> bool:
        return is_ignored(path) and not path.startswith(raw_prefixes)

    snapshot = _Uncommented(wiki, is_left_out)
    withheld = set(filter(is_ignored, snapshot.raw_files))
    site = Site(snapshot, wiki.root.name, with_sources=with_sources, withheld=withheld)
    _refuse_secrets(site, _Committable(wiki, is_left_out))
    return site


def _refuse_secrets(site: Site, as_written: Snapshot) -> None:
    """A site is a way out of the wiki, just as a publish is. Lines count as in the files."""
    if secret.RULE.severity_in(site.snapshot.settings) != "error":
        return
    flaws = run_rules(Scope(as_written), [secret.RULE]).get(secret.RULE.name, [])
    shown = [each for each in flaws if each.path in site.cards or site.shows_source(each.path)]
    if shown:
        places = some([f"{each.path}:{each.line}" for each in shown])
        hint = "`wikitool lint --rule secret` says how to remove it, or to allow a false alarm"
        raise ChecksFailed("secret", f"the site would show a secret: {places}", hint)


def _write_site(
    wiki: WikiHandle, site: Site, out: SiteFolder, progress: Callable[[int, int, str], None]
) -> None:
    def write(view: View) -> None:
        out.write(view.address, html_of(site, view))

    def write_json(address: str, data: object) -> None:
        out.write(
            address,
            json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode(),
        )

    for view in _overviews(site):
        write(view)
    index = SearchIndex(site.snapshot.settings.language, site.cards)
    for done, made in enumerate(map_unordered(partial(_made_page, site), list(site.cards))):
        progress(done, len(site.cards), made.entry.card.path)
        for address, html in made.files.items():
            out.write(address, html)
        site.linked_files |= dict.fromkeys(made.linked_files)
        index.add(made.entry)
    progress(len(site.cards), len(site.cards), "")
    for raw in filter(site.shows_source, site.snapshot.raw_files):
        for number in range(site.snapshot.view(SourceTexts).of(raw).part_count):
            write(source.source_view(site, raw, number + 1))
    for address, data in (*index.files(), (addresses.GRAPH_DATA, graph.graph_data(site))):
        write_json(address, data)
    for path in site.linked_files:
        out.copy(addresses.file(path), wiki.root / path)
    for file in STATIC.iterdir():
        if not file.name.startswith(_FOR_THE_OWNER):
            out.copy(f"static/{file.name}", file)
    out.write("llms.txt", "\n".join(_llms_lines(site)).encode())
    out.write(".nojekyll", b"")  # GitHub Pages would leave out names that start with `_`.


def _made_page(site: Site, path: str) -> _MadePage:
    """It may run in another process, so all that it finds out is in what it returns."""
    known = len(site.linked_files)
    view = page.page_view(site, path)
    views = [view]
    if view.values["has_evidence"]:
        views.append(evidence.evidence_view(site, path))
    if view.values["backlink_count"] > page.MOST_BACKLINKS:
        views += lists.list_views(site, lists.linking_to(site, path))
    files = {each.address: html_of(site, each) for each in views}
    outline = site.snapshot.outline(path)
    tags = list(dict.fromkeys(each for tag in outline.tags for each in with_parents(tag)))
    entry = Entry.of(
        site.cards[path], outline.face.aliases, tags, _words(view.values["rendered"].body)
    )
    return _MadePage(files, list(islice(site.linked_files, known, None)), entry)


def _overviews(site: Site) -> Iterator[View]:
    yield from (home.home_view(site), lists.browse_view(site), search.search_view(site))
    yield graph.graph_view()
    yield from lists.source_list_views(site)
    for group in (*site.snapshot.view(lists.groups).values(), lists.doubtful_pages(site)):
        yield from lists.list_views(site, group)


def _words(html: str) -> str:
    """What a reader sees, so that no comment is found by a search."""
    tree = LexborHTMLParser(_BETWEEN_WORDS.sub(" ", str(html)))
    for node in tree.css(_NOT_WORDS):
        node.remove()
    return " ".join(tree.text().split())


def _llms_lines(site: Site) -> Iterator[str]:
    """The layout of llms.txt: a title, a summary, and lists of links under headings."""
    yield from (f"# {site.name}", "", f"> A wiki of {len(site.cards)} pages, listed by kind.")
    kinds: dict[str, list[str]] = {}
    for card in site.by_title(site.cards):
        title = re.sub(r"[\\\[\]<]", r"\\\g<0>", card.title)
        line = f"- [{title}]({addresses.url('', addresses.page(card.path))})"
        kinds.setdefault(card.kind, []).append(f"{line}: {card.summary}" if card.summary else line)
    for kind, lines in sorted(kinds.items()):
        yield from ("", f"## {kind}", "", *lines)
    yield ""
