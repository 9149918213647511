import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.commands.cli.options import limit_option, tokens_option
from wikitool.commands.cli.output import progress
from wikitool.defaults import LISTED_SECTIONS, LISTED_SOURCES, SHOW_TOKENS
from wikitool.result import Result


@click.group(cls=Group)
def sources() -> None:
    """List, refresh, compare, outline, retract, remove or restore sources.

    \b
    Example:
      wikitool sources list
    """


@sources.command("list")
@limit_option(LISTED_SOURCES, "Lines of text; 0 for all.")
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
@limit_option(LISTED_SECTIONS, "How many sections to list, from the first open one; 0 for all.")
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
    from wikitool.edit.ingest.remove import remove_source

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


@sources.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@dry_run_option
def refresh(app: App, names: tuple[str, ...], dry_run: bool) -> Result:
    """Read each source's origin again, and name the claims that lost their passage.

    A changed source keeps its id, and its old version stays beside it. Without an ID, the new files
    of each ingested folder are stored too.

    \b
    Example:
      wikitool sources refresh
    """
    from wikitool.edit.ingest.refresh import refresh_sources

    return refresh_sources(app.wiki, names, progress=progress, dry_run=dry_run)


@sources.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@tokens_option(SHOW_TOKENS, most=10**7)
@click.option("--offset", type=click.IntRange(0), default=0, help="Continue where it was cut.")
def diff(app: App, names: tuple[str, ...], tokens: int, offset: int) -> Result:
    """Show what a source's newest version added and dropped.

    Without an ID, it shows every version that is not published yet.

    \b
    Example:
      wikitool sources diff "Source - Switch Notes"
    """
    from wikitool.edit.ingest.diff import diff_sources

    return diff_sources(app.wiki, names, tokens, offset)


@sources.command()
@click.argument("source", metavar="ID")
@click.option("--reason", required=True, help="Why. It is shown wherever the source is met.")
@dry_run_option
def retract(app: App, source: str, reason: str, dry_run: bool) -> Result:
    """Withdraw a source that proved false, and name all that rests on it.

    \b
    Example:
      wikitool sources retract "Source - Switch Notes" --reason "The data were made up."
    """
    from wikitool.edit.ingest.retract import retract_source

    return retract_source(app.wiki, source, reason, dry_run)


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
