"""`--html` and `--open`, for the commands that show a review."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikitool.commands.cli.app import App
from wikitool.commands.cli.options import together

if TYPE_CHECKING:
    from wikitool.git_publish.review.model import Review

_FILE = click.Path(dir_okay=False, path_type=Path)
page_options = together(
    click.option("--html", metavar="FILE", type=_FILE, help="Write one self-contained page."),
    click.option("--open", "opens", is_flag=True, help="Open that page in a browser."),
)


def write_page(app: App, review: "Review", html: Path | None, opens: bool) -> "Review":
    if html or opens:
        from wikitool.web.review_file import write_html

        page = write_html(app.wiki, review, html)
        if opens:
            import webbrowser

            if not webbrowser.open(page.as_uri()):
                review.warnings.append("no browser was found; open the file yourself")
    return review
