import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.option("-m", "--message", default="", help="What changed; its first line goes in the log.")
@click.option("--confirm", metavar="TOKEN", help="For a person: approve what the gate stopped.")
@click.option("--no-push", is_flag=True, help="Only commit. Unpushed publishes add up at the gate.")
@click.option("--propose", is_flag=True, help="If the gate stops it, park it as a proposal.")
@dry_run_option
def publish(
    app: App, message: str, confirm: str | None, no_push: bool, propose: bool, dry_run: bool
) -> Result:
    """Rebuild the indexes, check, gate, commit and push.

    New lint errors exit 1. A mass update exits 3 until a person confirms its token. After a failed
    push (exit 5), run it again.

    \b
    Example:
      wikitool publish -m "Ingest the Switch notes"
    """
    from wikitool.git_publish.publication import publish

    return publish(
        app.wiki, message, confirm=confirm, push=not no_push, dry_run=dry_run, propose=propose
    )
