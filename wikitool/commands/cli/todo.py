from typing import Any

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.options import limit_option
from wikitool.defaults import LISTED_TASKS
from wikitool.errors import WikiError
from wikitool.result import Result


@click.command(cls=Operation)
@click.option("--kind", "kinds", metavar="KIND", multiple=True, help="Only tasks of this kind.")
@limit_option(
    LISTED_TASKS, "How many tasks to list; 0 for all, each with all its items.", most=10**9
)
@click.option(
    "--decline",
    "ids",
    metavar="ID",
    multiple=True,
    help="Put a task or one of its items aside, until its facts change.",
)
@click.option("--reason", metavar="TEXT", default="", help="With --decline: why, for the owner.")
@click.option("--declined", is_flag=True, help="List what is declined, with the reasons.")
@dry_run_option
def todo(
    app: App, ids: tuple[str, ...], reason: str, declined: bool, dry_run: bool, **listed: Any
) -> Result:
    """Say what to do next: ranked tasks, each sized to pass the gate.

    \b
    Example:
      wikitool todo
      wikitool todo --decline 3f9c0a71be --reason "No source says."
    """
    from wikitool.status.todo import listing

    if ids:
        return listing.decline(app.wiki, ids, reason, dry_run=dry_run, **listed)
    if reason:
        raise WikiError("bad-usage", "--reason goes with --decline", "add --decline ID")
    return listing.todo(app.wiki, declined=declined, **listed)
