import click

from wikitool.commands.cli.app import App, Operation
from wikitool.defaults import LISTED_PUBLISHES
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("page", default="", metavar="[PAGE]")
@click.option("--since", metavar="WHEN", default="", help="A commit, a date, 7d or seen.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"0 for all.  [default: {LISTED_PUBLISHES}; with --since, all]",
)
def history(app: App, page: str, since: str, limit: int | None) -> Result:
    """Fetch and list the publishes, newest first; of PAGE, through its renames.

    \b
    Example:
      wikitool history --since 7d
    """
    from wikitool.git_publish.history import history

    return history(app.wiki, page, since, limit)
