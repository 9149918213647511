from pathlib import Path

import click

from wikitool.commands.cli.app import App, Standalone
from wikitool.result import Result


@click.command(cls=Standalone)
@click.argument("old")
@click.argument("new")
@click.option("--ref", help="The destination branch.  [default: that of HEAD]")
@click.option("--push", "is_push", is_flag=True, help="NEW replaces OLD; implied on a server.")
@click.option("--wiki", "folder", metavar="PATH", help="The wiki's folder within the repository.")
def verify(
    app: App, old: str, new: str, ref: str | None, is_push: bool, folder: str | None
) -> Result:
    """Apply the gate and the checks to a range of commits, with the settings of OLD.

    It reads git's objects alone, so it works in a bare repository. An OLD of zeros is a new branch.

    \b
    Example:
      wikitool verify origin/main HEAD --ref main
    """
    from wikitool.git.repository import Git
    from wikitool.git_publish.verify import verify

    git = Git(Path(app.start), in_hook=app.start == ".")
    return verify(git, old, new, ref, is_push=is_push, folder=folder)
