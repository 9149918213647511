import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("commit")
@dry_run_option
def revert(app: App, commit: str, dry_run: bool) -> Result:
    """Prepare the inverse of a publish, to be published like any change.

    \b
    Example:
      wikitool revert HEAD
    """
    from wikitool.git_publish.revert import revert

    return revert(app.wiki, commit, dry_run)
