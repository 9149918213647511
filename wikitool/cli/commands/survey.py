from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Standalone

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Standalone)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def survey(app: App, folder: Path) -> "Result":
    """Describe a folder of would-be sources, without ingesting it.

    \b
    Example:
      wikitool survey ~/papers
    """
    from wikitool.errors import WikiError
    from wikitool.sources.records import sizes_by_hash
    from wikitool.sources.survey import survey

    ingested = {}
    with suppress(WikiError):
        ingested = sizes_by_hash(app.wiki) if app.wiki.settings.configured else {}
    return survey(folder, ingested)
