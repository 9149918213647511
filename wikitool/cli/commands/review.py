from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Operation

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Operation)
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write one self-contained page.",
)
@click.option("--open", "opens", is_flag=True, help="Open that page in a browser.")
@click.option("-m", "--message", default="", help="The message for the command that approves.")
def review(app: App, html: Path | None, opens: bool, message: str) -> "Result":
    """Show exactly what the gate's token covers.

    \b
    Example:
      wikitool review --open
    """
    from wikitool.review.model import review

    result = review(app.wiki, message)
    if html or opens:
        from wikitool.review.html import write_html

        page = write_html(app.wiki, result, html)
        if opens:
            import webbrowser

            if not webbrowser.open(page.as_uri()):
                result.warnings.append("no browser was found; open the file yourself")
    return result
