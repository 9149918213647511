from typing import Any

import click

from wikitool.commands.cli.app import App, Operation
from wikitool.commands.cli.options import retrieval_options, tokens_option
from wikitool.defaults import CONTEXT_TOKENS
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("words", nargs=-1, required=True)
@tokens_option(CONTEXT_TOKENS, most=10**7)
@click.option("--pin", "pins", metavar="PAGE", multiple=True, help="Include this page whole.")
@click.option("--raw", is_flag=True, help="Draw on the sources' text too.")
@retrieval_options
def context(app: App, words: tuple[str, ...], **options: Any) -> Result:
    """Print the best passages that fit a token limit, with their citations.

    \b
    Example:
      wikitool context what keeps training cost flat --tokens 2000
    """
    from wikitool.search.context import context

    return context(app.wiki, " ".join(words), **options)
