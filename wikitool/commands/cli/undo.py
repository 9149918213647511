import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@dry_run_option
def undo(app: App, dry_run: bool) -> Result:
    """Take back the last edit, unless one of its files has changed since.

    Run it again to go further back, up to 20 edits.

    \b
    Example:
      wikitool undo --dry-run
    """
    from wikitool.edit.undo import undo

    return undo(app.wiki, dry_run)
