from pathlib import Path
from typing import Any

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.options import key_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("page")
@click.option("--old", metavar="TEXT", help="The wrong claim, some words of it, or its id.")
@click.option("--new", metavar="TEXT", help='The right words; "" strikes the claim out.')
@click.option("--reason", required=True, help="Why. The agent reads it; the site never shows it.")
@click.option("--section", metavar="HEADING", default="", help="Where the claim stands, or goes.")
@click.option("--settle", is_flag=True, help="--new is a side of a dispute: drop the other sides.")
@key_option("Your private ssh key, where [gate] approvers is set.")
@dry_run_option
def correct(app: App, key: Path | None, dry_run: bool, **order: Any) -> Result:
    """For a person: correct a claim, so that no agent can bring the mistake back.

    Without --old, it vouches for a sentence that the page has, or else adds it. It is published at
    once, and other unpublished work stays here.

    \b
    Example:
      wikitool correct Zoo --old "in 1950" --new "in 1905" --reason "The flyer is wrong."
    """
    from wikitool.git_publish.corrections.correct import correct, order_of

    return correct(app.wiki, order_of(**order), key, dry_run)
