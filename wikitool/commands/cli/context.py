import click

from wikitool.commands.cli.app import App, Operation
from wikitool.defaults import CONTEXT_TOKENS
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--tokens",
    type=click.IntRange(1, 10**7),
    default=CONTEXT_TOKENS,
    show_default=True,
    help="The limit on the whole output.",
)
@click.option("--pin", "pins", metavar="PAGE", multiple=True, help="Include this page whole.")
@click.option("--raw", is_flag=True, help="Draw on the sources' text too.")
@click.option("--outdated", is_flag=True, help="Include superseded and retracted sources.")
@click.option("--lexical", is_flag=True, help="Leave the model out, if the settings name one.")
def context(
    app: App,
    words: tuple[str, ...],
    tokens: int,
    pins: tuple[str, ...],
    raw: bool,
    lexical: bool,
    outdated: bool,
) -> Result:
    """Print the best passages that fit a token limit, with their citations.

    \b
    Example:
      wikitool context what keeps training cost flat --tokens 2000
    """
    from wikitool.search.context import context
    from wikitool.wording import forms_of

    return context(
        app.wiki,
        " ".join(words),
        tokens,
        pins,
        raw,
        lexical=lexical,
        outdated=outdated,
        wording=forms_of,
    )
