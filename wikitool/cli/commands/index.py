from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Group, dry_run_option

if TYPE_CHECKING:
    from wikitool.result import Result


@click.group(cls=Group)
def index() -> None:
    """Keep the generated files.

    \b
    Example:
      wikitool index rebuild
    """


@index.command()
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a file is out of date.")
@click.option(
    "--adopt", is_flag=True, help="Take over a hand-written index and log, keeping their text."
)
@dry_run_option
def rebuild(app: App, check: bool, adopt: bool, dry_run: bool) -> "Result":
    """Write the indexes, provenance.md and the log. `publish` does this too.

    \b
    Example:
      wikitool index rebuild --check
    """
    from wikitool.generated.rebuild import rebuild

    return rebuild(app.wiki, check=check, adopt=adopt, dry_run=dry_run)
