import click

from wikitool.commands.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, shell_complete=complete_page)
@dry_run_option
def rm(app: App, pages: tuple[str, ...], dry_run: bool) -> Result:
    """Delete pages or "PAGE#Heading" sections, unless links still point at them.

    \b
    Example:
      wikitool rm "Old Draft"
    """
    from wikitool.edit.remove import rm

    return rm(app.wiki, pages, dry_run)
