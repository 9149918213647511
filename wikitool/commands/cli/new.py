import sys

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("title")
@click.option(
    "--type",
    "kind",
    metavar="TYPE",
    required=True,
    help="concept, entity, synthesis, source, or one from the settings.",
)
@click.option("--description", default="", help="One line for the index.")
@dry_run_option
def new(app: App, title: str, kind: str, description: str, dry_run: bool) -> Result:
    """Make a page from its type's template. The body comes from standard input.

    TITLE may start with a folder or a page root, as in `habitats/Lagoon`. With `.md` it is a path.

    \b
    Example:
      wikitool new "Sparse Routing" --type concept --description "One line." < body.md
    """
    from wikitool.edit.create import new_page

    body = app.read_text("-") if sys.stdin and not sys.stdin.isatty() else ""
    return new_page(app.wiki, title, kind, description, body, dry_run)
