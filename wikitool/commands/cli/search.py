from typing import Any

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.commands.cli.filters import filter_options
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
@click.option(
    "--limit",
    type=click.IntRange(0, 10**6),
    default=SEARCH_HITS,
    show_default=True,
    help="Hits for each query; 0 for all.",
)
@filter_options
@click.option("--raw", is_flag=True, help="Search the sources' text too.")
@click.option("--outdated", is_flag=True, help="Include superseded and retracted sources.")
@click.option("--lexical", is_flag=True, help="Leave the model out, if the settings name one.")
def search(
    app: App,
    words: tuple[str, ...],
    also: tuple[str, ...],
    queries: str | None,
    limit: int,
    raw: bool,
    lexical: bool,
    outdated: bool,
    **filters: Any,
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
    return search(
        app.wiki,
        asked,
        limit=limit,
        only=Filter(**filters),
        raw=raw,
        lexical=lexical,
        outdated=outdated,
    )
