import click

from wikitool.commands.cli.app import App, Operation
from wikitool.result import Result


@click.command(cls=Operation)
def status(app: App) -> Result:
    """Say where work stands: changes, the gate, unfinished ingests, notes, budget.

    \b
    Example:
      wikitool status
    """
    from wikitool.status.status import status

    return status(app.wiki, app.call.budget.latest, counts_generated=app.as_json)
