from typing import Any

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.output import progress
from wikitool.defaults import AUDIT_BATCH, JUDGE_SECONDS
from wikitool.errors import WikiError
from wikitool.result import Result

_COUNT = click.IntRange(1, 10**9)


@click.command(cls=Operation)
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--new", "only_new", is_flag=True, help="Only the claims of the unpublished work.")
@click.option("--sample", type=_COUNT, metavar="N", help="Draw N claims at random, to measure.")
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=0,
    metavar="N",
    help=f"Claims in a batch ({AUDIT_BATCH}); with --judge, in the run (all).",
)
@click.option("--answers", metavar="FILE", help="Take a batch's answers; - is standard input.")
@click.option("--reader", metavar="NAME", default="", help="Who reads, for the record.")
@click.option("--judge", metavar="COMMAND", help="Have this command read every batch.")
@click.option(
    "--timeout",
    type=_COUNT,
    default=JUDGE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long the judge may take over a batch.",
)
@click.option("--report", is_flag=True, help="Say what is known.")
@dry_run_option
def audit(
    app: App,
    pages: tuple[str, ...],
    answers: str | None,
    judge: str | None,
    timeout: int,
    report: bool,
    dry_run: bool,
    **options: Any,
) -> Result:
    """Have a second reader judge whether the sources bear the claims out.

    It hands out a batch of claims with their passages. Controls in each batch test the reader.

    \b
    Example:
      wikitool audit --sample 50
      wikitool audit --answers answers.json
      wikitool audit --report
    """
    ways = {"--report": report, "--judge": judge is not None, "--answers": answers is not None}
    if len(given := [flag for flag, is_given in ways.items() if is_given]) > 1:
        raise WikiError("bad-usage", f"{' and '.join(given)} do not go together", "give one")
    if report and (pages or options["only_new"] or options["sample"]):
        hint = "for some pages, run `wikitool claims PAGE`"
        raise WikiError("bad-usage", "--report is on the whole wiki, and draws no sample", hint)
    if report:
        from wikitool.claims.audit.report import report as audit_report

        return audit_report(app.wiki)
    options["sample"] = options["sample"] or 0
    if judge is not None and not dry_run:
        from wikitool.claims.audit.unattended import run_judge

        return run_judge(app.wiki, judge, pages, seconds=timeout, progress=progress, **options)
    from wikitool.claims.audit.batches import audit
    from wikitool.claims.audit.readers import client_name

    options["reader"] = options["reader"] or client_name()
    text = None if answers is None else app.read_text(answers)
    return audit(app.wiki, pages, answers=text, dry_run=dry_run, **options)
