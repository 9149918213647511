"""The tools that change the work tree, and those that only prepare for such work."""

import os
from pathlib import Path
from typing import Any, Literal

from wikitool.claims.audit import batches
from wikitool.claims.audit.readers import client_name
from wikitool.claims.audit.report import report as audit_report
from wikitool.commands.calls import Call
from wikitool.commands.mcp.server import Tool
from wikitool.edit import batch
from wikitool.edit.batch_file import as_batch, as_value
from wikitool.edit.ingest.diff import diff_sources
from wikitool.edit.ingest.ingest import ingest_with_text
from wikitool.edit.ingest.records import sizes_by_hash
from wikitool.edit.ingest.refresh import refresh_sources
from wikitool.edit.ingest.remove import remove_source
from wikitool.edit.ingest.restore import restore_source
from wikitool.edit.ingest.retract import retract_source
from wikitool.edit.ingest.survey import survey as survey_folder
from wikitool.edit.undo import undo as undo_last_edit
from wikitool.errors import WikiError
from wikitool.lint import fixes
from wikitool.lint.generated.rebuild import rebuild as rebuild_files
from wikitool.result import Result
from wikitool.run_budget.ledger import DEFAULT_KIND
from wikitool.search.semantic.embed import embed as embed_passages
from wikitool.sources.reader import Options
from wikitool.status.todo import listing


def survey(call: Call, folder: str) -> Result:
    """Describe a folder of would-be sources."""
    return survey_folder(Path(os.path.expanduser(folder)), sizes_by_hash(call.wiki))


def ingest(
    call: Call,
    paths: tuple[str, ...] = (),
    text: str = "",
    title: str = "",
    supersedes: str = "",
    encoding: str = "",
    keep_unreadable: bool = False,
    ocr_language: str = "",
    published: str = "",
    dry_run: bool = False,
) -> Result:
    """Store files, folders, URLs or `text` as sources, and name the related pages."""
    given = [os.path.expanduser(path) for path in paths]  # No shell has expanded `~`.
    options = Options(title, supersedes, encoding, keep_unreadable, ocr_language, published)
    return ingest_with_text(call.wiki, given, text, options, dry_run)


def apply(call: Call, edits: list[dict[str, Any]], dry_run: bool = False) -> Result:
    """Make many edits, all or none, and lint them. An edit is {create: TITLE, type,
    description, body}, {append: PAGE, section, body}, {replace: PAGE, section, body},
    {edit: PAGE, old, new}, {touch: PAGE, set: {K: V}, add: {K: [V]}, remove: [K], keep_date},
    {touch: "*", type, tag, where, links_to}, {move: PAGE, to}, {merge: PAGE, into},
    {delete: PAGE}, {relink: DEAD_NAME, to}, {cite: CLAIM_ID, source, quotation},
    {dispute: CLAIM_ID, body: RIVAL}; it may carry the `rev` from show.
    PAGE#HEADING is a section."""
    return batch.apply(call.wiki, as_batch(as_value(edits)), dry_run)


def audit(
    call: Call,
    pages: tuple[str, ...] = (),
    new: bool = False,
    sample: int = 0,
    limit: int = 0,
    answers: tuple[dict[str, Any], ...] = (),
    reader: str = "",
    report: bool = False,
    dry_run: bool = False,
) -> Result:
    """Be the second reader: get claims to judge, and give `answers` for the next batch.
    `sample` draws that many at random."""
    if report and not answers:
        return audit_report(call.wiki)
    return batches.audit(
        call.wiki,
        pages,
        only_new=new,
        sample=sample,
        limit=limit,
        answers=answers or None,
        reader=reader or client_name() or "MCP client",
        dry_run=dry_run,
    )


def undo(call: Call, dry_run: bool = False) -> Result:
    """Take back the last edit, unless one of its files has changed since."""
    return undo_last_edit(call.wiki, dry_run)


def fix(
    call: Call,
    pages: tuple[str, ...] = (),
    rules: tuple[str, ...] = (),
    unsafe: bool = False,
    dry_run: bool = False,
) -> Result:
    """`lint --fix`: repair what is certain. `unsafe` also rewrites links."""
    return fixes.fix(call.wiki, pages, rules=rules, unsafe=unsafe, dry_run=dry_run)


def rebuild(
    call: Call, adopt: bool = False, embed: Literal["", "pages", "raw"] = "", dry_run: bool = False
) -> Result:
    """Write the generated files, as publish does. `adopt` takes over hand-written ones.
    `embed` does index embed instead."""
    if embed:
        # Clients allow this tool unasked, so it must not start a download.
        return embed_passages(call.wiki, raw=embed == "raw", may_download=False, dry_run=dry_run)
    return rebuild_files(call.wiki, adopt=adopt, dry_run=dry_run)


def change_source(
    call: Call,
    action: Literal["remove", "restore", "retract"],
    id: str,
    reason: str = "",
    dry_run: bool = False,
) -> Result:
    """Remove a source, restore an edited one, or retract a false one with a `reason`."""
    if action == "retract":
        return retract_source(call.wiki, id, reason, dry_run)
    change = remove_source if action == "remove" else restore_source
    return change(call.wiki, id, dry_run)


def refresh(
    call: Call,
    ids: tuple[str, ...] = (),
    diff: bool = False,
    offset: int = 0,
    dry_run: bool = False,
) -> Result:
    """Read sources' origins again, and name outdated claims. `diff` shows what changed."""
    if diff:
        return diff_sources(call.wiki, ids, offset=offset)
    return refresh_sources(call.wiki, ids, dry_run=dry_run)


def budget(
    call: Call,
    start: str = "",
    kind: Literal["simple", "complex"] = "complex",
    dry_run: bool = False,
) -> Result:
    """Free: the calls used so far. `start` names the task, and `kind` sets its band."""
    if start:
        return call.budget.start(start, kind, dry_run)
    if kind != DEFAULT_KIND:
        hint = "give the task's name as `start`"
        raise WikiError("bad-usage", "`kind` goes with `start`; nothing was done", hint)
    return call.budget.status()


# It is a tool of its own, so that `todo` changes nothing.
def decline(call: Call, ids: list[str], reason: str, dry_run: bool = False) -> Result:
    """Put tasks or items of todo aside until their facts change."""
    return listing.decline(call.wiki, ids, reason, dry_run=dry_run)


TOOLS: list[Tool] = [survey, ingest, apply, audit, undo, fix, rebuild, change_source, refresh]
TOOLS += [budget, decline]
