import click

from wikitool.commands.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("absorbed", metavar="FROM", shell_complete=complete_page)
@click.argument("survivor", metavar="INTO", shell_complete=complete_page)
@dry_run_option
def merge(app: App, absorbed: str, survivor: str, dry_run: bool) -> Result:
    """Fold one page into another, keeping its fields, citations, text and links.

    \b
    Example:
      wikitool merge "Sea Otter" Otter
    """
    from wikitool.edit.merge import merge

    return merge(app.wiki, absorbed, survivor, dry_run)
