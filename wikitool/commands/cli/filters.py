"""The options by which `list`, `search` and `touch` choose pages."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from wikitool.commands.cli.app import complete_page

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--type", metavar="TYPE", default="", help="Only pages of this type."),
    click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only pages with this tag."),
    click.option(
        "--where",
        metavar="COND",
        multiple=True,
        help="Only pages whose fields fit: K=V, K!=V, K<V, K>V, K or !K.",
    ),
    click.option(
        "--links-to",
        metavar="PAGE",
        multiple=True,
        shell_complete=complete_page,
        help="Only pages that link to this one.",
    ),
)


def filter_options(command: Function) -> Function:
    """The command gets them under the names of the parts of a `Filter`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
