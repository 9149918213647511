"""The Graph view, and the pages and links that the browser lays out."""

from typing import Any

from wikitool.claims.verdicts import Counts, page_supports
from wikitool.lint.generated.summaries import is_index
from wikitool.web import addresses
from wikitool.web.site import Site
from wikitool.web.view import View
from wikitool.wiki.tables import LINKS


def graph_view(site: Site) -> View:
    return View(addresses.GRAPH, "graph", {})


def graph_data(site: Site) -> dict[str, Any]:
    """Each page is its path, title, kind and support, and the numbers of the pages it links to."""
    numbers = {path: number for number, path in enumerate(site.cards)}
    supports = {path: _support_of(own) for path, own in site.snapshot.view(page_supports).items()}
    targets: dict[str, list[int]] = {path: [] for path in numbers}
    for row in site.snapshot.rows(LINKS):
        # An index links to everything, and would pull the whole picture into one knot.
        if row.target in numbers and not is_index(row.path):
            targets[row.path].append(numbers[row.target])
    return {
        "pages": [
            [path, card.title, card.kind, supports.get(path, "no claims"), targets[path]]
            for path, card in site.cards.items()
        ]
    }


def _support_of(counts: Counts) -> str:
    """One doubtful claim colours its page; otherwise the most common support does."""
    return "doubtful" if counts["doubtful"] else max(counts, key=counts.__getitem__)
