from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Standalone, dry_run_option

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Standalone)
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path())
@dry_run_option
def init(app: App, folder: str, dry_run: bool) -> "Result":
    """Make a wiki and its first commit, or adopt an existing one.

    In an existing wiki it only adds settings and agent files, and changes no page.

    \b
    Example:
      wikitool init my-wiki
    """
    from wikitool.setup.initialise import init

    return init(Path(app.start, folder), dry_run)
