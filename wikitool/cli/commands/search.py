from typing import TYPE_CHECKING, Any

import click

from wikitool.cli.app import App, Operation
from wikitool.defaults import SEARCH_HITS

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("words", nargs=-1)
@click.option("--also", metavar="QUERY", multiple=True, help="Another query in the same call.")
@click.option(
    "--queries",
    metavar="FILE",
    type=click.Path(allow_dash=True),
    help="More queries, one a line; - for standard input.",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 10**6),
    default=SEARCH_HITS,
    show_default=True,
    help="Hits for each query; 0 for all.",
)
@click.option("--type", "kind", metavar="TYPE", default="", help="Only pages of this type.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only pages with this tag.")
@click.option("--raw", is_flag=True, help="Search the sources' text too.")
def search(
    app: App, words: tuple[str, ...], also: tuple[str, ...], queries: str | None, **options: Any
) -> "Result":
    """Find pages, each with its matching sentence.

    A plain question works. Quotes mean a phrase; nothing else is syntax.

    \b
    Example:
      wikitool search how are tokens routed --also '"expert capacity"'
    """
    from wikitool.search.finding import search

    listed = app.read_text(queries).split("\n") if queries else []
    return search(app.wiki, list(filter(str.strip, [" ".join(words), *also, *listed])), **options)
