"""What the commands that show a review, or act on one, have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wikitool.commands.cli.app import App

if TYPE_CHECKING:
    from wikitool.git_publish.review.model import Review

without_option = click.option(
    "--without",
    metavar="PATH",
    type=click.Path(),
    multiple=True,
    help="Leave this file, folder or page of the proposal out; may be repeated.",
)


def page_options(command: Callable[..., Any]) -> Callable[..., Any]:
    file = click.Path(dir_okay=False, path_type=Path)
    html = click.option("--html", metavar="FILE", type=file, help="Write one self-contained page.")
    opens = click.option("--open", "opens", is_flag=True, help="Open that page in a browser.")
    return html(opens(command))


def write_page(app: App, review: "Review", html: Path | None, opens: bool) -> "Review":
    if html or opens:
        from wikitool.web.review_file import write_html

        page = write_html(app.wiki, review, html)
        if opens:
            import webbrowser

            if not webbrowser.open(page.as_uri()):
                review.warnings.append("no browser was found; open the file yourself")
    return review
