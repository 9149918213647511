"""Write every reading view of the wiki's public pages."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from wikitool import layout
from wikitool.claims.citations import citing_pages, source_at
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.result import Result, first_few, some
from wikitool.search.query.tables import with_parents
from wikitool.web import addresses
from wikitool.web.export.folder import SiteFolder
from wikitool.web.export.private_files import Reason, private_files
from wikitool.web.export.public_site import public_site
from wikitool.web.export.renewal import Job, Made, Renewal
from wikitool.web.export.search_index import Indexer, SearchIndex
from wikitool.web.export.secret_check import SecretCheck
from wikitool.web.site import Site
from wikitool.web.view import STATIC, View, html_of
from wikitool.web.views import evidence, graph, home, lists, page, search, source
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.other_files import MARKDOWN_SUFFIXES
from wikitool.wiki.tables import LINKS

_SERVER_ONLY_FILES = ("desk.", "review.", "live.")
_BETWEEN_WORDS = regex(r"(?=<(?:br|div|h\d|li|p|pre|t[dh])\b)")
_NOT_WORDS = ".note-mark, .embed, math"


@dataclass
class Exported(Result):
    folder: str
    pages: int
    left_out: dict[str, int]  # The number of pages for each `Reason`.
    hidden_by_sheets: dict[str, list[str]]  # For a page, the style sheets that removed a part.
    files: int
    written: int
    removed: int
    with_sources: bool
    dry_run: bool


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
    site, hidden_by_sheets = public_site(wiki, whole, private, with_sources)
    secrets = SecretCheck(whole)
    secrets.refuse_secrets_in(_shown_files(site))
    out = SiteFolder(place, dry_run)
    warnings = first_few(
        [
            f"{path}: left out what is hidden by the styles in {some(sheets)}"
            for path, sheets in hidden_by_sheets.items()
        ]
    )
    if inner:
        out.write(".gitignore", b"*\n")
        warnings.append(f"git ignores {inner}, so that the site is not published as pages")
    _write_site(wiki, site, out, secrets, progress)
    removed = out.finish()
    reasons = Counter(private[path] for path in whole.roles.pages if path in private)
    return Exported(
        str(folder),
        pages=len(site.cards),
        left_out={reason.value: reasons[reason] for reason in Reason},
        hidden_by_sheets=hidden_by_sheets,
        files=len(out.kept),
        written=out.written,
        removed=removed,
        with_sources=with_sources,
        dry_run=dry_run,
        warnings=warnings,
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
    """Return the files that go into the site, so that a secret stops it before any is written."""
    snapshot = site.snapshot
    sources = list(filter(site.shows_source, snapshot.raw_files))
    linked = {row.target for row in snapshot.rows(LINKS)}
    for path, outline in snapshot.outlines(site.cards):
        names = (name for field in outline.fields.items() for name in page.names_in(*field))
        linked.update(snapshot.resolver.resolve(name, path).path for name in names)
    for path in (raw for raw in sources if raw.lower().endswith(MARKDOWN_SUFFIXES)):
        links = snapshot.page(path).links
        linked.update(snapshot.resolver.resolve(link.target, path).path for link in links)
    linked -= {"", *snapshot.roles.generated}
    return [*site.cards, *sources, *filter(site.shows_file, linked)]


def _write_site(
    wiki: WikiHandle,
    site: Site,
    out: SiteFolder,
    secrets: SecretCheck,
    progress: Callable[[int, int, str], None],
) -> None:
    # These few depend on the whole wiki, so they are rendered every time.
    for overview in (home.home_view, lists.browse_view, search.search_view, graph.graph_view):
        view = overview(site)
        out.write(view.address, html_of(site, view))
    renewal = Renewal(site, out, secrets)
    index = SearchIndex(site.cards)
    for done, (path, entry) in enumerate(renewal.run(_page_jobs(site))):
        progress(done, len(site.cards), path)
        index.add(site.cards[path], entry)
    progress(len(site.cards), len(site.cards), "")
    jobs = {view.address: Job(partial(_made, site, [view]), view.values) for view in _lists(site)}
    for address, basis, data in index.files():
        jobs[address] = Job(partial(_made_json, address, data), basis)
    list(renewal.run(jobs | _source_jobs(site)))
    out.write(addresses.GRAPH_DATA, _json(graph.graph_data(site)))
    secrets.refuse_secrets_in(renewal.linked_files)
    for path in sorted(renewal.linked_files):
        out.copy(addresses.file(path), wiki.root / path)
    for file in STATIC.iterdir():
        if not file.name.startswith(_SERVER_ONLY_FILES):
            out.copy(f"static/{file.name}", file)
    out.write("llms.txt", "\n".join(_llms_lines(site)).encode())
    out.write(".nojekyll", b"")  # GitHub Pages would leave out names that start with `_`.


def _page_jobs(site: Site) -> dict[str, Job]:
    inward = defaultdict(list)
    for row in site.snapshot.rows(LINKS):
        inward[row.target].append(row.path)
    return {path: Job(partial(_made_page, site, path), inward[path]) for path in site.cards}


def _made_page(site: Site, path: str) -> Made:
    """Render a page's views. The note is the page's entry in the search index."""
    view = page.page_view(site, path)
    views = [view]
    if view.values["has_evidence"]:
        views.append(evidence.evidence_view(site, path))
    if view.values["backlink_count"] > page.MOST_BACKLINKS:
        views += lists.list_views(site, lists.linking_to(site, path))
    outline = site.snapshot.outline(path)
    tags = list(dict.fromkeys(each for tag in outline.tags for each in with_parents(tag)))
    words = _words(view.values["rendered"].body)
    entry = site.snapshot.view(Indexer).entry(site.cards[path], outline.face.aliases, tags, words)
    return _made(site, views, entry)


def _source_jobs(site: Site) -> dict[str, Job]:
    snapshot, jobs = site.snapshot, {}
    for raw in filter(site.shows_source, snapshot.raw_files):
        record = source_at(snapshot, raw)[0]
        citing = snapshot.view(citing_pages).get(record)
        basis = snapshot.revisions.get(record), citing, source.quotations_with_places(site, record)
        jobs[addresses.source(raw)] = Job(partial(_made_source, site, raw), basis)
    return jobs


def _made_source(site: Site, raw: str) -> Made:
    numbers = range(1, site.source_text(raw).part_count + 1)
    return _made(site, [source.source_view(site, raw, number) for number in numbers])


def _made(site: Site, views: list[View], note: str = "") -> Made:
    return {view.address: html_of(site, view) for view in views}, note


def _made_json(address: str, data: Callable[[], object]) -> Made:
    return {address: _json(data())}, ""


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def _lists(site: Site) -> Iterator[View]:
    yield from lists.source_list_views(site)
    for group in (*site.snapshot.view(lists.groups).values(), lists.doubtful_pages(site)):
        yield from lists.list_views(site, group)


def _words(html: str) -> str:
    """Return the text that a reader sees, for the search index."""
    tree = LexborHTMLParser(_BETWEEN_WORDS.sub(" ", str(html)))
    for node in tree.css(_NOT_WORDS):
        node.remove()
    drawn = [node.attributes.get("alt") or "" for node in tree.css(".diagram img")]
    return " ".join(" ".join([tree.text(), *drawn]).split())


def _llms_lines(site: Site) -> Iterator[str]:
    """An llms.txt has a title, a summary, and lists of links under headings."""
    yield from (f"# {site.name}", "", f"> A wiki of {len(site.cards)} pages, listed by kind.")
    kinds = defaultdict(list)
    for card in site.by_title(site.cards):
        title = re.sub(r"[\\\[\]<]", r"\\\g<0>", card.title)
        line = f"- [{title}]({addresses.url('', addresses.page(card.path))})"
        kinds[card.kind].append(f"{line}: {card.summary}" if card.summary else line)
    for kind, lines in sorted(kinds.items()):
        yield from ("", f"## {kind}", "", *lines)
    yield ""
