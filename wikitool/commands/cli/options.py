"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wikitool.commands.cli.app import complete_page

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    def add_all(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


def limit_option(default: int, help: str, most: int | None = None) -> Decorator:
    kind = click.IntRange(0, most)
    return click.option("--limit", type=kind, default=default, show_default=True, help=help)


def tokens_option(default: int, most: int | None = None) -> Decorator:
    kind, help = click.IntRange(1, most), "The limit on the whole output."
    return click.option("--tokens", type=kind, default=default, show_default=True, help=help)


def key_option(help: str, required: bool = False) -> Decorator:
    kind = click.Path(dir_okay=False, exists=True, path_type=Path)
    return click.option("--key", type=kind, required=required, help=help)


# The command gets these under the names of the parts of a `Filter`.
filter_options = together(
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
retrieval_options = together(
    click.option("--outdated", is_flag=True, help="Include superseded and retracted sources."),
    click.option("--lexical", is_flag=True, help="Leave the model out, if the settings name one."),
)
without_option = click.option(
    "--without",
    metavar="PATH",
    type=click.Path(),
    multiple=True,
    help="Leave this file, folder or page of the proposal out; may be repeated.",
)
