"""Write every reading view of the wiki's public pages."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from wikitool import layout
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.result import Result
from wikitool.search.query.tables import with_parents
from wikitool.web import addresses
from wikitool.web.export.folder import SiteFolder
from wikitool.web.export.private_files import Reason, private_files
from wikitool.web.export.public_site import public_site
from wikitool.web.export.search_index import Entry, SearchIndex
from wikitool.web.export.secret_check import SecretCheck
from wikitool.web.site import Site
from wikitool.web.view import STATIC, View, html_of
from wikitool.web.views import evidence, graph, home, lists, page, search, source
from wikitool.web.views.source_text import SourceTexts
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.parallel import map_unordered
from wikitool.wiki.tables import LINKS

_FOR_THE_OWNER = ("review.", "live.", "search-server.")
_BETWEEN_WORDS = regex(r"(?=<(?:br|div|h\d|li|p|pre|t[dh])\b)")
_NOT_WORDS = ".note-mark, .embed, math"


@dataclass
class Exported(Result):
    folder: str
    pages: int
    left_out: dict[str, int]  # The number of pages for each `Reason`.
    files: int
    written: int
    removed: int
    with_sources: bool
    dry_run: bool


class _MadePage(NamedTuple):
    files: dict[str, bytes]  # By address.
    linked_files: list[str]
    entry: Entry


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
    whole = wiki.snapshot()
    private = private_files(wiki, whole)
    site = public_site(wiki, whole, private, with_sources)
    secrets = SecretCheck(whole)
    secrets.refuse_secrets_in(_shown_files(site))
    out = SiteFolder(place, dry_run)
    if inner:
        out.write(".gitignore", b"*\n")
    _write_site(wiki, site, out, secrets, progress)
    removed = out.finish()
    reasons = Counter(private[path] for path in whole.roles.pages if path in private)
    return Exported(
        str(folder),
        pages=len(site.cards),
        left_out={reason.value: reasons[reason] for reason in Reason},
        files=len(out.kept),
        written=out.written,
        removed=removed,
        with_sources=with_sources,
        dry_run=dry_run,
        warnings=[f"git ignores {inner}, so that the site is not published as pages"]
        if inner
        else [],
    )


def _place_in_wiki(wiki: WikiHandle, place: Path) -> str:
    """Return the folder as a prefix of paths, which is empty if it lies outside the wiki."""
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


def _shown_files(site: Site) -> list[str]:
    """Return the files that are known to go into the site before any page is rendered."""
    linked = {row.target for row in site.snapshot.rows(LINKS)} - set(site.snapshot.roles.generated)
    return [*site.cards, *filter(site.shows_file, linked.union(site.snapshot.raw_files))]


def _write_site(
    wiki: WikiHandle,
    site: Site,
    out: SiteFolder,
    secrets: SecretCheck,
    progress: Callable[[int, int, str], None],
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
        # Rendering can reach a file that no link names, such as a `resource`.
        secrets.refuse_secrets_in(made.linked_files)
        for address, html in made.files.items():
            out.write(address, html)
        site.linked_files |= dict.fromkeys(made.linked_files)
        index.add(made.entry)
    progress(len(site.cards), len(site.cards), "")
    for raw in filter(site.shows_source, site.snapshot.raw_files):
        for number in range(site.snapshot.view(SourceTexts).of(raw).part_count):
            known = len(site.linked_files)
            view = source.source_view(site, raw, number + 1)
            secrets.refuse_secrets_in(islice(site.linked_files, known, None))
            write(view)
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
    """This may run in a forked worker, whose changes to `site` are lost, so it returns them."""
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
    """Return the text that a reader sees, for the search index."""
    tree = LexborHTMLParser(_BETWEEN_WORDS.sub(" ", str(html)))
    for node in tree.css(_NOT_WORDS):
        node.remove()
    return " ".join(tree.text().split())


def _llms_lines(site: Site) -> Iterator[str]:
    """An llms.txt has a title, a summary, and lists of links under headings."""
    yield from (f"# {site.name}", "", f"> A wiki of {len(site.cards)} pages, listed by kind.")
    kinds: dict[str, list[str]] = {}
    for card in site.by_title(site.cards):
        title = re.sub(r"[\\\[\]<]", r"\\\g<0>", card.title)
        line = f"- [{title}]({addresses.url('', addresses.page(card.path))})"
        kinds.setdefault(card.kind, []).append(f"{line}: {card.summary}" if card.summary else line)
    for kind, lines in sorted(kinds.items()):
        yield from ("", f"## {kind}", "", *lines)
    yield ""
