from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.errors import WikiError

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, shell_complete=complete_page)
@click.option("--set", "sets", metavar="K=V", multiple=True, help="Set a field.")
@click.option("--add", "adds", metavar="K=V", multiple=True, help="Add a value to a list.")
@click.option(
    "--remove",
    "removes",
    metavar="K[=V]",
    multiple=True,
    help="Remove a field, or a value from a list.",
)
@dry_run_option
def touch(
    app: App,
    pages: tuple[str, ...],
    sets: tuple[str, ...],
    adds: tuple[str, ...],
    removes: tuple[str, ...],
    dry_run: bool,
) -> "Result":
    """Stamp pages with today's date and edit their fields, changing no other byte.

    V is one value, never split at commas.

    \b
    Example:
      wikitool touch "Training Cost" --set status=stable --add tags=moe
    """
    from wikitool.edit.fields import FieldEdits, touch

    removals = [_pair(each) if "=" in each else (each.strip(), None) for each in removes]
    return touch(
        app.wiki, pages, FieldEdits([*map(_pair, sets)], [*map(_pair, adds)], removals), dry_run
    )


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise WikiError(
            "bad-usage", f"{text!r} is not KEY=VALUE", "write it as in --set status=stable"
        )
    return key.strip(), value
