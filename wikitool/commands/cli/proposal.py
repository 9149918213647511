from pathlib import Path

import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.commands.cli.options import without_option
from wikitool.commands.cli.review_output import page_options, write_page
from wikitool.result import Result

_name = click.argument("name", metavar="ID")


@click.group(cls=Group)
def proposal() -> None:
    """Read, accept or reject what `publish --propose` parked.

    \b
    Example:
      wikitool proposal list
    """


@proposal.command("list")
def list_(app: App) -> Result:
    """Fetch and list the open proposals, oldest first.

    \b
    Example:
      wikitool proposal list
    """
    from wikitool.git_publish.proposals.listing import list_proposals

    return list_proposals(app.wiki)


@proposal.command()
@_name
@page_options
def show(app: App, name: str, html: Path | None, opens: bool) -> Result:
    """Review a proposal as it would be published now. It ends with the command that accepts.

    \b
    Example:
      wikitool proposal show 20260314-3f9c0a --open
    """
    from wikitool.git_publish.review.proposal import review_proposal

    return write_page(app, review_proposal(app.wiki, name), html, opens)


@proposal.command()
@_name
@click.option("--confirm", metavar="TOKEN", default="", help="The token of the whole proposal.")
@without_option
@click.option("--reason", default="", help="Tell the agent why files are left out.")
@dry_run_option
def accept(
    app: App, name: str, confirm: str, without: tuple[str, ...], reason: str, dry_run: bool
) -> Result:
    """For a person: publish a proposal, or a part of it. Your own unpublished work stays here.

    \b
    Example:
      wikitool proposal accept 20260314-3f9c0a --confirm 3f9c0a17be52d84c61e7a0b9
    """
    from wikitool.git_publish.proposals.accept import accept

    return accept(app.wiki, name, confirm, without, reason, dry_run)


@proposal.command()
@_name
@click.option("--reason", required=True, help="What the agent will read in `status`.")
@dry_run_option
def reject(app: App, name: str, reason: str, dry_run: bool) -> Result:
    """For a person: close a proposal. Its content stays on a tag.

    \b
    Example:
      wikitool proposal reject 20260314-3f9c0a --reason "One page for each study is too many"
    """
    from wikitool.git_publish.proposals.accept import reject

    return reject(app.wiki, name, reason, dry_run)
