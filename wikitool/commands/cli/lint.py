from typing import Any

import click

from wikitool.commands.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.defaults import LISTED_FINDINGS
from wikitool.errors import WikiError
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("pages", metavar="[PAGE]...", nargs=-1, shell_complete=complete_page)
@click.option("--fix", is_flag=True, help="Repair what is certain.")
@click.option("--unsafe", is_flag=True, help="With --fix, also rewrite links.")
@click.option("--new", "only_new", is_flag=True, help="Only what is new since the published state.")
@click.option("--rule", "rules", metavar="RULE", multiple=True, help="Check or fix only this rule.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"How many findings to list; 0 for all.  [default: {LISTED_FINDINGS}]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    default="text",
    help="`github` prints every finding as a CI annotation.",
)
@dry_run_option
def lint(
    app: App,
    pages: tuple[str, ...],
    fix: bool,
    unsafe: bool,
    limit: int | None,
    form: str,
    dry_run: bool,
    **options: Any,
) -> Result:
    """Check links, fields, citations and quotations. Exit 1 on errors.

    \b
    Example:
      wikitool lint --fix --dry-run
    """
    from wikitool.lint.report import lint
    from wikitool.lint.wording import annotations_of

    if unsafe and not fix:
        hint = "run `wikitool lint --fix --unsafe`"
        raise WikiError("bad-usage", "--unsafe goes with --fix", hint)
    if limit is None:
        limit = 0 if form == "github" else LISTED_FINDINGS
    if form == "github":
        prefix = app.wiki.git.repository.prefix if app.wiki.git.repository else ""
        app.render = lambda report: annotations_of(report, prefix)
    if fix:
        from wikitool.lint import fixes

        return fixes.fix(app.wiki, pages, unsafe=unsafe, dry_run=dry_run, limit=limit, **options)
    return lint(app.wiki, pages, limit=limit, **options)
