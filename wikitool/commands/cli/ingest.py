from typing import Any

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.output import progress
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument(
    "given",
    metavar="FILE|DIR|URL|-...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, allow_dash=True),
)
@click.option("--title", default="", help="The source's title, from which its id is made.")
@click.option("--supersedes", metavar="ID", default="", help="The older version, which is kept.")
@click.option(
    "--published", metavar="DATE", default="", help="The document's own date, as 2026-03-02."
)
@click.option("--encoding", default="", help="The text's encoding, if the guess is wrong.")
@click.option(
    "--ocr-language", default="", help="A scan's language as Tesseract names it: deu, or deu+eng."
)
@click.option("--keep-unreadable", is_flag=True, help="Store a file that gives no text.")
@dry_run_option
def ingest(app: App, given: tuple[str, ...], dry_run: bool, **options: Any) -> Result:
    """Store sources, make their source pages, and name the pages that they bear on.

    The same bytes twice change nothing. A file that lies in raw/ is registered in place. A file
    or address that has changed since it was ingested becomes its source's new version.

    \b
    Example:
      wikitool ingest paper.pdf --title "Switch Notes"
    """
    from wikitool.edit.ingest.ingest import ingest
    from wikitool.sources.reader import Options

    chosen = Options(**options)
    return ingest(app.wiki, given, chosen, stdin=app.read_bytes, progress=progress, dry_run=dry_run)
