from pathlib import Path

import click

from wikitool.commands.cli.app import App, Group, Standalone, dry_run_option
from wikitool.result import Result

_kind = click.argument("kind", type=click.Choice(["pre-push", "pre-receive"]))
_folder = click.option(
    "--wiki", "folder", metavar="PATH", help="The wiki's folder within the repository."
)


@click.group("git-hook", cls=Group)
def git_hook() -> None:
    """Have git run `verify` on every push.

    \b
    Example:
      wikitool -C /srv/wiki.git git-hook install pre-receive
    """


@git_hook.command(cls=Standalone)
@_kind
@_folder
@dry_run_option
def install(app: App, kind: str, folder: str | None, dry_run: bool) -> Result:
    """Install a hook, unless someone else's is there.

    \b
    Example:
      wikitool git-hook install pre-push
    """
    from wikitool.git.repository import Git
    from wikitool.git_publish.git_hooks import install

    return install(Git(Path(app.start)), kind, folder, dry_run)


@git_hook.command(cls=Standalone)
@_kind
@_folder
@click.option("--remote", metavar="NAME", help="For pre-push: the remote that is pushed to.")
def run(app: App, kind: str, folder: str | None, remote: str | None) -> Result:
    """Verify the refs that git lists on standard input. The installed hook calls this.

    \b
    Example:
      wikitool git-hook run pre-receive
    """
    from wikitool.git.repository import Git
    from wikitool.git_publish.git_hooks import run

    return run(Git(Path(app.start), in_hook=True), kind, app.read_text("-"), folder, remote)
