from pathlib import Path

import click

from wikitool.commands.cli.app import App, Standalone, dry_run_option
from wikitool.result import Result


class _AtItsFolder(Standalone):
    """The call is counted in the wiki that it names, if there is one, not where it is typed."""

    def invoke(self, ctx: click.Context) -> int:
        app: App = ctx.obj
        app.start = str(Path(app.start, ctx.params.pop("folder")))
        return super().invoke(ctx)


@click.command(cls=_AtItsFolder)
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path())
@dry_run_option
def init(app: App, dry_run: bool) -> Result:
    """Make a wiki and its first commit, or adopt an existing one.

    In an existing wiki it only adds settings and agent files, and changes no page.

    \b
    Example:
      wikitool init my-wiki
    """
    from wikitool.edit.setup.initialise import init

    return init(Path(app.start), dry_run)
