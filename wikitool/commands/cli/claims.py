from typing import Any

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.commands.cli.options import limit_option
from wikitool.defaults import LISTED_CLAIMS
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option(
    "--support",
    "supports",
    metavar="S",
    multiple=True,
    help="List only the confirmed, stated, quoted, cited, doubtful or uncited.",
)
@click.option("--source", metavar="ID", default="", help="Only claims that this source covers.")
@click.option(
    "--matching", metavar="TEXT", default="", help="Only claims with this text or figure."
)
@click.option("--suggest", is_flag=True, help="Offer passages of the sources to quote.")
@click.option("--rivals", is_flag=True, help="List pairs of claims that seem to contradict.")
@limit_option(LISTED_CLAIMS, "How many claims to list; 0 for all.", most=10**9)
def claims(
    app: App, pages: tuple[str, ...], suggest: bool, rivals: bool, limit: int, **filters: Any
) -> Result:
    """List claims, each with its support and where it comes from.

    A claim is a sentence, a list item or a table row. A figure matches by value.

    \b
    Example:
      wikitool claims --support uncited --suggest
      wikitool claims --matching 65.99%
      wikitool claims --rivals
    """
    if rivals:
        from wikitool.search.rivals import list_rivals

        is_filtered = suggest or any(map(any, filters.values()))
        return list_rivals(app.wiki, pages, limit=limit, is_filtered=is_filtered)
    from wikitool.claims.listing import list_claims
    from wikitool.search.suggestions import suggestions

    suggester = suggestions if suggest else None
    return list_claims(app.wiki, pages, suggest=suggester, limit=limit, **filters)
