import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@dry_run_option
def sync(app: App, dry_run: bool) -> Result:
    """Bring in upstream's work, and keep yours on top. Nothing is pushed.

    \b
    Example:
      wikitool sync
    """
    from wikitool.git_publish.sync import sync

    return sync(app.wiki, dry_run)
