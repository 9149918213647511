import click

from wikitool.commands.cli.app import App, Operation, complete_page
from wikitool.commands.cli.options import tokens_option
from wikitool.defaults import SHOW_TOKENS
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument(
    "pages", metavar="PAGE[#HEADING]...", nargs=-1, required=True, shell_complete=complete_page
)
@tokens_option(SHOW_TOKENS)
@click.option("--offset", type=click.IntRange(0), default=0, help="Continue at this character.")
def show(app: App, pages: tuple[str, ...], tokens: int, offset: int) -> Result:
    """Print pages with their revisions and backlinks. A source page comes with its text.

    `PATH:LINE`, as `search` prints it, starts near that line; `PATH#page 3` is a page of a PDF.

    \b
    Example:
      wikitool show "Source - Switch Notes" "Training Cost#Evidence"
    """
    from wikitool.search.show import show

    return show(app.wiki, pages, tokens, offset)
