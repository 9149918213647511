from pathlib import Path

import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.result import Result


@click.group(cls=Group)
def budget() -> None:
    """See, extend and re-measure the call budget. These calls are free.

    \b
    Example:
      wikitool budget status
    """


@budget.command()
def status(app: App) -> Result:
    """Show the session's calls, band and ceiling.

    \b
    Example:
      wikitool budget status --session "nightly-$(date +%F)"
    """
    return app.call.budget.status()


@budget.command()
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(["simple", "complex"]),
    default="complex",
    show_default=True,
    help="Chooses the band.",
)
@dry_run_option
def start(app: App, name: str, kind: str, dry_run: bool) -> Result:
    """Name the current task. Its count is never lowered.

    \b
    Example:
      wikitool budget start "fix two links" --kind simple
    """
    return app.call.budget.start(name, kind, dry_run)


@budget.command()
@click.argument("calls", metavar="N", type=click.IntRange(1, 10**6))
@dry_run_option
def extend(app: App, calls: int, dry_run: bool) -> Result:
    """For a person: give a session N more calls.

    Without --session, it is the session that was refused last.

    \b
    Example:
      wikitool budget extend 20
    """
    return app.call.budget.extend(calls, dry_run)


@budget.command()
@click.option(
    "--transcripts",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A client's transcripts: a file or a folder.",
)
@click.option("--apply", is_flag=True, help="Write the bands to the settings and the agent files.")
@dry_run_option
def measure(app: App, transcripts: tuple[Path, ...], apply: bool, dry_run: bool) -> Result:
    """Recommend bands from the sessions that really happened.

    \b
    Example:
      wikitool budget measure --apply
    """
    from wikitool.agents.measure import measure

    return measure(app.wiki, transcripts, apply, dry_run)


@budget.command()
@click.option(
    "--days",
    type=click.IntRange(1, 36500),
    default=7,
    show_default=True,
    help="How far back to look.",
)
def report(app: App, days: int) -> Result:
    """Print a Markdown digest of the call log.

    \b
    Example:
      wikitool budget report --days 30
    """
    from wikitool.run_budget.report import report

    return report(app.wiki, days)
