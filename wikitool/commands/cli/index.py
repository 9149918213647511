import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.commands.cli.output import progress
from wikitool.result import Result


@click.group(cls=Group)
def index() -> None:
    """Keep the generated files, and the search model's vectors.

    \b
    Example:
      wikitool index rebuild
    """


@index.command()
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a file is out of date.")
@click.option(
    "--adopt", is_flag=True, help="Take over a hand-written index and log, keeping their text."
)
@dry_run_option
def rebuild(app: App, check: bool, adopt: bool, dry_run: bool) -> Result:
    """Write the indexes, provenance.md and the log. `publish` does this too.

    \b
    Example:
      wikitool index rebuild --check
    """
    from wikitool.lint.generated.rebuild import rebuild

    return rebuild(app.wiki, check=check, adopt=adopt, dry_run=dry_run)


@index.command()
@click.option("--raw", is_flag=True, help="Embed the sources' text too.")
@dry_run_option
def embed(app: App, raw: bool, dry_run: bool) -> Result:
    """Download the model of `[search] model` if need be, and embed what is new.

    If it is stopped, the next run goes on from there.

    \b
    Example:
      wikitool index embed
    """
    from wikitool.search.semantic.embed import embed

    return embed(app.wiki, raw=raw, may_download=True, dry_run=dry_run, progress=progress)
