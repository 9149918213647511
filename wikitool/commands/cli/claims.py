from typing import TYPE_CHECKING

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.defaults import LISTED_CLAIMS

if TYPE_CHECKING:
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
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=LISTED_CLAIMS,
    show_default=True,
    help="How many claims to list; 0 for all.",
)
def claims(
    app: App,
    pages: tuple[str, ...],
    supports: tuple[str, ...],
    source: str,
    matching: str,
    suggest: bool,
    rivals: bool,
    limit: int,
) -> "Result":
    """List claims, each with its support and where it comes from.

    A claim is a sentence, a list item or a table row. A figure matches by value.

    \b
    Example:
      wikitool claims --support uncited --suggest
      wikitool claims --matching 65.99%
      wikitool claims --rivals
    """
    from wikitool.claims.listing import list_claims
    from wikitool.search.suggestions import suggestions

    if rivals:
        from wikitool.search.rivals import list_rivals

        is_filtered = any((*supports, source, matching, suggest))
        return list_rivals(app.wiki, pages, limit=limit, is_filtered=is_filtered)
    return list_claims(
        app.wiki,
        pages,
        supports=supports,
        source=source,
        matching=matching,
        suggest=suggestions if suggest else None,
        limit=limit,
    )
