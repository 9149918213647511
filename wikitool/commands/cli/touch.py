from typing import TYPE_CHECKING, Any

import click

from wikitool.commands.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.commands.cli.options import filter_options
from wikitool.errors import WikiError
from wikitool.result import Result

if TYPE_CHECKING:
    from wikitool.page.fields import Value


@click.command(cls=Operation)
@click.argument("pages", metavar="[PAGE]...", nargs=-1, shell_complete=complete_page)
@click.option("--set", "sets", metavar="K=V", multiple=True, help="Set a field.")
@click.option("--add", "adds", metavar="K=V", multiple=True, help="Add a value to a list.")
@click.option(
    "--remove",
    "removes",
    metavar="K[=V]",
    multiple=True,
    help="Remove a field, or a value from a list.",
)
@click.option("--keep-date", is_flag=True, help="Leave the pages' dates as they are.")
@filter_options
@dry_run_option
def touch(
    app: App,
    pages: tuple[str, ...],
    sets: tuple[str, ...],
    adds: tuple[str, ...],
    removes: tuple[str, ...],
    keep_date: bool,
    dry_run: bool,
    **filters: Any,
) -> Result:
    """Stamp pages with today's date and edit their fields, changing no other byte.

    Name the pages, or choose them by the filters of `list`. `--add` and `--remove` take one
    value, which is never split at commas.

    \b
    Example:
      wikitool touch "Training Cost" --set status=stable --add tags=moe
      wikitool touch --tag ml --remove tags=ml --add tags=machine-learning --keep-date
    """
    from wikitool.edit.fields import FieldEdits, touch
    from wikitool.search.query.filters import Filter

    removals = [_pair(each) if "=" in each else (each.strip(), None) for each in removes]
    additions = [(key, _one_item(value)) for key, value in map(_pair, adds)]
    edits = FieldEdits([*map(_pair, sets)], additions, removals, keep_date)
    return touch(app.wiki, pages, Filter(**filters), edits, dry_run)


def _one_item(value: str) -> "Value":
    """Wrap a value in a list, so that it is not split; `[a, b]` is a list already."""
    return value if value.startswith("[") else [value]


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        hint = "write it as in --set status=stable"
        raise WikiError("bad-usage", f"{text!r} is not KEY=VALUE", hint)
    return key.strip(), value
