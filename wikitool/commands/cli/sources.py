import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.defaults import LISTED_SECTIONS, LISTED_SOURCES
from wikitool.result import Result


@click.group(cls=Group)
def sources() -> None:
    """List, outline, remove or restore sources.

    \b
    Example:
      wikitool sources list
    """


@sources.command("list")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=LISTED_SOURCES,
    show_default=True,
    help="Lines of text; 0 for all.",
)
def list_(app: App, limit: int) -> Result:
    """List the sources, the pages that cite each, and its verified quotations.

    \b
    Example:
      wikitool sources list --json
    """
    from wikitool.edit.ingest.records import list_sources

    return list_sources(app.wiki, limit)


@sources.command()
@click.argument("source", metavar="ID")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=LISTED_SECTIONS,
    show_default=True,
    help="How many sections to list, from the first open one; 0 for all.",
)
def outline(app: App, source: str, limit: int) -> Result:
    """List a source's sections, each as cited, skipped or open.

    A section is cited once a verified quotation falls in it. To skip one, add its title, its
    chapter's title or a range of pages to `skipped` in the source page.

    \b
    Example:
      wikitool sources outline "Source - Switch Notes"
    """
    from wikitool.edit.ingest.outline import outline_source

    return outline_source(app.wiki, source, limit)


@sources.command()
@click.argument("source", metavar="ID")
@dry_run_option
def remove(app: App, source: str, dry_run: bool) -> Result:
    """Delete a source and its page, and name the pages left without support.

    \b
    Example:
      wikitool sources remove "Source - Switch Notes"
    """
    from wikitool.edit.ingest.records import remove_source

    return remove_source(app.wiki, source, dry_run)


@sources.command()
@click.argument("source", metavar="ID")
@dry_run_option
def restore(app: App, source: str, dry_run: bool) -> Result:
    """Put an edited source's original back, and save the edit under work/.

    \b
    Example:
      wikitool sources restore "Source - Switch Notes"
    """
    from wikitool.edit.ingest.restore import restore_source

    return restore_source(app.wiki, source, dry_run)


@sources.command("rebuild-index")
@dry_run_option
def rebuild_index(app: App, dry_run: bool) -> Result:
    """Write provenance.md.

    \b
    Example:
      wikitool sources rebuild-index
    """
    from wikitool.lint.generated.rebuild import rebuild

    return rebuild(app.wiki, only_provenance=True, dry_run=dry_run)
