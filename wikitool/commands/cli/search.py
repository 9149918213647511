from typing import Any

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.commands.cli.options import filter_options, limit_option, retrieval_options
from wikitool.defaults import SEARCH_HITS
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
@limit_option(SEARCH_HITS, "Hits for each query; 0 for all.", most=10**6)
@filter_options
@click.option("--raw", is_flag=True, help="Search the sources' text too.")
@retrieval_options
def search(
    app: App, words: tuple[str, ...], also: tuple[str, ...], queries: str | None, **options: Any
) -> Result:
    """Find pages, each with its matching sentence.

    A plain question works. Quotes mean a phrase; nothing else is syntax.

    \b
    Example:
      wikitool search how are tokens routed --also '"expert capacity"'
    """
    from wikitool.search.query.filters import Filter
    from wikitool.search.search import search

    listed = app.read_text(queries).split("\n") if queries else []
    asked = list(filter(str.strip, [" ".join(words), *also, *listed]))
    only = Filter(*map(options.pop, Filter._fields))
    return search(app.wiki, asked, only=only, **options)
