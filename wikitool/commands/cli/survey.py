from contextlib import suppress
from pathlib import Path

import click

from wikitool.commands.cli.app import App, Standalone
from wikitool.errors import WikiError
from wikitool.result import Result


@click.command(cls=Standalone)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def survey(app: App, folder: Path) -> Result:
    """Describe a folder of would-be sources, without ingesting it.

    \b
    Example:
      wikitool survey ~/papers
    """
    from wikitool.edit.ingest.records import sizes_by_hash
    from wikitool.edit.ingest.survey import survey

    ingested = {}
    with suppress(WikiError):
        ingested = sizes_by_hash(app.wiki) if app.wiki.settings.configured else {}
    return survey(folder, ingested)
