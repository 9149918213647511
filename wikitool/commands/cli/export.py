from pathlib import Path

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.output import progress
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--with-sources", is_flag=True, help="Add the sources' whole text, and their files.")
@dry_run_option
def export(app: App, folder: Path, with_sources: bool, dry_run: bool) -> Result:
    """Write the wiki as a static site, with search, the graph and each claim's evidence.

    Private pages, drafts, templates and files that git ignores are left out. Of sources, the site
    holds only the quoted passages.

    \b
    Example:
      wikitool export ../site
    """
    from wikitool.web.export.export import export

    return export(app.wiki, folder, with_sources=with_sources, dry_run=dry_run, progress=progress)
