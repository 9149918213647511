"""The wiki as an exported site sees it.

Private files are taken out of the snapshot that every view reads. So no view, list or index needs
to know of them, and none can give away a title.
"""

from collections.abc import Collection, Iterator, Mapping

from wikitool.claims.citations import citations_of
from wikitool.lazy import lazy
from wikitool.page.model import parse
from wikitool.page.names import RESERVED_NAMES, stem
from wikitool.page.outline import Outline
from wikitool.page.record import outline_of
from wikitool.page.targets import Target
from wikitool.web.export.hidden_text import (
    removing_sheets,
    sheets_of,
    style_sheets,
    without_hidden_text,
)
from wikitool.web.site import Site
from wikitool.wiki.blobs import blob_id
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.other_files import MARKDOWN_SUFFIXES
from wikitool.wiki.planned import with_changes
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import record_path
from wikitool.wiki.work_tree import WorkTree


class _PublicTree(WorkTree):
    """A work tree whose pages lack their hidden text, so no id, backlink or quotation leaks it."""

    def __init__(self, wiki: WikiHandle, paths: Collection[str]) -> None:
        super().__init__(wiki.root, wiki.settings, wiki.catalog)
        self._paths = paths
        self._sheets = style_sheets(wiki.root, self, paths)
        self._sheets_id = blob_id(ascii(self._sheets).encode())

    @lazy
    def files(self) -> Collection[str]:
        return dict.fromkeys(self._paths)

    def read_page(self, path: str) -> bytes:
        data = super().read_page(path)
        page = parse(data, self.settings.limits)
        text = without_hidden_text(page, list(sheets_of(path, page, self._sheets).values()))
        return data if text == page.text else text.encode()

    def blob_ids(self, paths: list[str]) -> dict[str, str]:
        # Kept apart from the ids of the files' own bytes, which every other command relies on.
        kind = f"public, by the sheets {self._sheets_id}"
        return self._digests(kind, paths, lambda path: blob_id(self.read_page(path)))

    def hidden_by_sheets(self) -> dict[str, list[str]]:
        """For each page from which style sheets remove something, the paths of those sheets."""

        def removing(path: str) -> list[str]:
            page = parse(WorkTree.read_page(self, path), self.settings.limits)
            return removing_sheets(page, sheets_of(path, page, self._sheets))

        # The answers are cached, so that the next export reads only the pages that lose something.
        kind, pages = f"hidden by the sheets {self._sheets_id}", list(self.roles.pages)
        answers = self._digests(kind, pages, lambda path: "some" if removing(path) else "none")
        return {path: removing(path) for path in pages if answers[path] == "some"}


def public_site(
    wiki: WikiHandle, whole: Snapshot, private: Collection[str], with_sources: bool
) -> tuple[Site, dict[str, list[str]]]:
    """The site, and the style sheets that removed something from each of its pages."""
    if private:
        records = [record_path(each.raw) for page, each in whole.sources.items() if page in private]
        private = {*private, *records}
    # A private source stays in the snapshot, so that its quotations are still checked.
    tree = _PublicTree(wiki, [p for p in whole.files if p not in private or whole.is_raw(p)])
    private_links: dict[str, set[Target]] = {}
    publicly_linked = set()
    for path, outline in tree.outlines(tree.roles.pages if private else []):
        for target, reached in _links(whole, path, outline):
            publicly_linked.add(reached)
            if reached in private and whole.is_page(reached):
                private_links.setdefault(path, set()).add(target)
    withheld = set(private)
    for path, source in whole.sources.items():
        if path in private:
            withheld.update(source.files)
        elif whole.is_page(path):  # A raw file may be a source without a page.
            publicly_linked.update(source.files)
    withheld |= _linked_sources(whole, withheld) - publicly_linked
    site = Site(
        with_changes(tree, dict(_shortened_indexes(tree, private_links))),
        wiki.root.name,
        with_sources=with_sources,
        withheld=withheld.union(whole.roles.histories),  # A log names private pages too.
        private_links=private_links,
    )
    return site, tree.hidden_by_sheets()


def _links(whole: Snapshot, path: str, outline: Outline) -> Iterator[tuple[Target, str]]:
    """Yield each link and citation, with the file that it leads to."""
    targets = {link.target for link in outline.links} | {each.target for each in outline.citations}
    yield from ((target, whole.resolver.resolve(target, path).path) for target in targets)
    # An address, or a name without its ending, leads to a raw file only as a citation.
    cited = citations_of(whole, path, outline) if whole.is_page(path) else []
    yield from ((each.cited.target, each.raw) for each in cited if each.raw and not each.summary)


def _linked_sources(whole: Snapshot, paths: Collection[str]) -> set[str]:
    """Follow these files' links to sources, and on from there, as from a clip to its pictures."""
    found: set[str] = set()
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        is_markdown = path.lower().endswith(MARKDOWN_SUFFIXES)
        if is_markdown and (whole.is_page(path) or whole.is_raw(path)):
            links = _links(whole, path, outline_of(whole.page(path)))
            new = {reached for _, reached in links if whole.is_raw(reached)} - found
            found |= new
            waiting += new
    return found


def _shortened_indexes(
    tree: Snapshot, private_links: Mapping[str, set[Target]]
) -> Iterator[tuple[str, bytes]]:
    """Hand-written indexes less their lines on private pages, which give titles and summaries."""
    for path, targets in private_links.items():
        if stem(path).lower() in RESERVED_NAMES:
            page = tree.page(path)
            dropped = {link.line for link in page.links if link.target in targets}
            lines = enumerate(page.text.split("\n"), 1)
            yield path, "\n".join(line for number, line in lines if number not in dropped).encode()
