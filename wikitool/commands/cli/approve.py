from pathlib import Path

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.options import key_option, without_option
from wikitool.errors import WikiError
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("token")
@key_option("Your private ssh key.", required=True)
@click.option("--proposal", metavar="ID", help="Sign this proposal, and not the work tree.")
@without_option
@dry_run_option
def approve(
    app: App, token: str, key: Path, proposal: str | None, without: tuple[str, ...], dry_run: bool
) -> Result:
    """For a person: sign the changes that TOKEN stands for, where [gate] approvers is set.

    \b
    Example:
      wikitool approve 3f9c0a17be52d84c61e7a0b9 --key ~/.ssh/wiki-approval
    """
    if proposal is not None:
        from wikitool.git_publish.proposals.accept import approve_proposal

        return approve_proposal(app.wiki, proposal, token, key, without, dry_run)
    if without:
        raise WikiError("bad-usage", "only a proposal is approved in part", "add --proposal ID")
    from wikitool.git_publish.gate.approval import approve

    return approve(app.wiki, token, key, dry_run)
