from pathlib import Path

import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.commands.cli.options import key_option, limit_option
from wikitool.commands.cli.review_output import page_options, write_page
from wikitool.defaults import LISTED_CONCERNS
from wikitool.errors import WikiError
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("commit", default="", metavar="[COMMIT]")
@page_options
@click.option("-m", "--message", default="", help="The message for the command that approves.")
@click.option("--since", metavar="WHEN", help="Review published work: a commit, date, 7d or seen.")
@limit_option(
    LISTED_CONCERNS,
    "With --since: entries that need attention; 0 shows all, as a page always does.",
)
@click.option("--mark-seen", is_flag=True, help="For a person: record having read up to COMMIT.")
@key_option("Your private ssh key, to sign the mark where [gate] approvers is set.")
@dry_run_option
def review(
    app: App,
    commit: str,
    html: Path | None,
    opens: bool,
    message: str,
    since: str | None,
    limit: int,
    mark_seen: bool,
    key: Path | None,
    dry_run: bool,
) -> Result:
    """Show exactly what the gate's token covers, or what was published since WHEN.

    \b
    Example:
      wikitool review --open
      wikitool review --since seen
    """
    if mark_seen:
        from wikitool.git_publish import history

        if since is not None or html or opens:
            hint = "read first; `wikitool review --since seen` ends with the command that marks"
            raise WikiError("bad-usage", "--mark-seen shows no review", hint)
        return history.mark_seen(app.wiki, commit, key, dry_run)
    if commit or key:
        hint = "to review what was published after a commit, use --since COMMIT"
        raise WikiError("bad-usage", "COMMIT and --key go with --mark-seen", hint)
    if since is not None:
        from wikitool.git_publish.review.since import review_since

        found = review_since(app.wiki, since, 0 if html or opens else limit)
        return write_page(app, found, html, opens)
    from wikitool.git_publish.review.model import review

    return write_page(app, review(app.wiki, message), html, opens)
