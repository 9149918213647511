from typing import Any

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.commands.cli.options import filter_options, limit_option
from wikitool.defaults import LISTED_PAGES
from wikitool.result import Result


@click.command(cls=Operation)
@filter_options
@click.option("--sort", metavar="K", default="", help="Order by this field; -K for descending.")
@click.option("--fields", metavar="A,B", multiple=True, help="Show these fields.")
@limit_option(LISTED_PAGES, "How many pages to list; 0 for all.")
def list(app: App, sort: str, fields: tuple[str, ...], limit: int, **filters: Any) -> Result:
    """List pages by their fields, tags and links.

    A page must pass every filter. Numbers and dates compare as such.

    \b
    Example:
      wikitool list --type concept --where status=draft --where 'updated<2026-03' --sort updated
    """
    from wikitool.search.query.filters import Filter
    from wikitool.search.query.list_pages import list_pages

    return list_pages(app.wiki, Filter(**filters), sort=sort, fields=fields, limit=limit)
