"""The tools that change the work tree, and those that only prepare for such work."""

import os
from pathlib import Path
from typing import Any, Literal

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult

from wikitool.claims.audit import batches
from wikitool.claims.audit.readers import client_name
from wikitool.claims.audit.report import report as audit_report
from wikitool.commands.calls import Call
from wikitool.commands.mcp.server import Server
from wikitool.defaults import LISTED_FINDINGS
from wikitool.edit import batch, batch_file
from wikitool.edit import undo as undoing
from wikitool.edit.ingest import ingest as ingesting
from wikitool.edit.ingest import records, restore
from wikitool.edit.ingest import survey as surveying
from wikitool.edit.ingest.diff import diff_sources
from wikitool.edit.ingest.refresh import refresh_sources
from wikitool.edit.ingest.retract import retract_source
from wikitool.errors import WikiError
from wikitool.lint import fixes as fixing
from wikitool.lint.generated import rebuild as rebuilding
from wikitool.result import Result
from wikitool.run_budget.ledger import DEFAULT_KIND
from wikitool.search.semantic.embed import embed as embed_passages
from wikitool.sources.reader import Options


def add_tools(server: Server) -> None:
    @server.offer
    def survey(ctx: Context, folder: str) -> CallToolResult:
        """Describe a folder of would-be sources."""
        return server.answer(
            "survey",
            ctx,
            lambda call: surveying.survey(
                Path(os.path.expanduser(folder)), records.sizes_by_hash(call.wiki)
            ),
        )

    @server.offer
    def ingest(
        ctx: Context,
        paths: tuple[str, ...] = (),
        text: str = "",
        title: str = "",
        supersedes: str = "",
        encoding: str = "",
        keep_unreadable: bool = False,
        ocr_language: str = "",
        published: str = "",
        dry_run: bool = False,
    ) -> CallToolResult:
        """Store files, folders, URLs or `text` as sources, and name the related pages."""

        def operation(call: Call) -> Result:
            given = [os.path.expanduser(path) for path in paths]  # No shell has done it.
            options = Options(title, supersedes, encoding, keep_unreadable, ocr_language, published)
            return ingesting.ingest_with_text(call.wiki, given, text, options, dry_run)

        return server.answer("ingest", ctx, operation)

    @server.offer
    def apply(ctx: Context, edits: list[dict[str, Any]], dry_run: bool = False) -> CallToolResult:
        """Make many edits, all or none, and lint them. An edit is {create: TITLE, type,
        description, body}, {append: PAGE, section, body}, {replace: PAGE, section, body},
        {edit: PAGE, old, new}, {touch: PAGE, set: {K: V}, add: {K: [V]}, remove: [K], keep_date},
        {touch: "*", type, tag, where, links_to}, {move: PAGE, to}, {merge: PAGE, into},
        {delete: PAGE}, {relink: DEAD_NAME, to}, {cite: CLAIM_ID, source, quotation},
        {dispute: CLAIM_ID, body: RIVAL}; it may carry the `rev` from show.
        PAGE#HEADING is a section."""

        def operation(call: Call) -> Result:
            return batch.apply(call.wiki, batch_file.as_batch(batch_file.as_value(edits)), dry_run)

        return server.answer("apply", ctx, operation)

    @server.offer
    def audit(
        ctx: Context,
        pages: tuple[str, ...] = (),
        new: bool = False,
        sample: int = 0,
        limit: int = 0,
        answers: tuple[dict[str, Any], ...] = (),
        reader: str = "",
        report: bool = False,
        dry_run: bool = False,
    ) -> CallToolResult:
        """Be the second reader: get claims to judge, and give `answers` for the next batch.
        `sample` draws that many at random."""

        def operation(call: Call) -> Result:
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

        return server.answer("audit", ctx, operation)

    @server.offer
    def undo(ctx: Context, dry_run: bool = False) -> CallToolResult:
        """Take back the last edit, unless one of its files has changed since."""
        return server.answer("undo", ctx, lambda call: undoing.undo(call.wiki, dry_run))

    @server.offer
    def fix(
        ctx: Context,
        pages: tuple[str, ...] = (),
        rules: tuple[str, ...] = (),
        unsafe: bool = False,
        dry_run: bool = False,
    ) -> CallToolResult:
        """`lint --fix`: repair what is certain. `unsafe` also rewrites links."""

        def operation(call: Call) -> Result:
            return fixing.fix(
                call.wiki,
                pages,
                rules=rules,
                unsafe=unsafe,
                dry_run=dry_run,
                only_new=False,
                strict=False,
                limit=LISTED_FINDINGS,
            )

        return server.answer("lint", ctx, operation)

    @server.offer
    def rebuild(
        ctx: Context,
        adopt: bool = False,
        embed: Literal["", "pages", "raw"] = "",
        dry_run: bool = False,
    ) -> CallToolResult:
        """Write the generated files, as publish does. `adopt` takes over hand-written ones.
        `embed` does index embed instead."""
        if embed:
            # Clients allow this tool unasked, so it must not start a download.
            return server.answer(
                "index embed",
                ctx,
                lambda call: embed_passages(
                    call.wiki, raw=embed == "raw", may_download=False, dry_run=dry_run
                ),
            )
        return server.answer(
            "index rebuild",
            ctx,
            lambda call: rebuilding.rebuild(call.wiki, adopt=adopt, dry_run=dry_run),
        )

    @server.offer
    def change_source(
        ctx: Context,
        action: Literal["remove", "restore", "retract"],
        id: str,
        reason: str = "",
        dry_run: bool = False,
    ) -> CallToolResult:
        """Remove a source, restore an edited one, or retract a false one with a `reason`."""
        if action == "retract":
            return server.answer(
                "sources retract", ctx, lambda call: retract_source(call.wiki, id, reason, dry_run)
            )
        change = records.remove_source if action == "remove" else restore.restore_source
        return server.answer(f"sources {action}", ctx, lambda call: change(call.wiki, id, dry_run))

    @server.offer
    def refresh(
        ctx: Context,
        ids: tuple[str, ...] = (),
        diff: bool = False,
        offset: int = 0,
        dry_run: bool = False,
    ) -> CallToolResult:
        """Read sources' origins again, and name outdated claims. `diff` shows what changed."""
        if diff:
            return server.answer(
                "sources diff",
                ctx,
                lambda call: diff_sources(call.wiki, ids, offset=max(offset, 0)),
            )
        return server.answer(
            "sources refresh", ctx, lambda call: refresh_sources(call.wiki, ids, dry_run=dry_run)
        )

    @server.offer
    def budget(
        ctx: Context,
        start: str = "",
        kind: Literal["simple", "complex"] = "complex",
        dry_run: bool = False,
    ) -> CallToolResult:
        """Free: the calls used so far. `start` names the task, and `kind` sets its band."""
        if not start and kind != DEFAULT_KIND:
            hint = "give the task's name as `start`"
            error = WikiError("bad-usage", "`kind` goes with `start`; nothing was done", hint)
            return server.refuse("budget", ctx, error)
        if not start:
            return server.answer("budget status", ctx, lambda call: call.budget.status())
        return server.answer(
            "budget start", ctx, lambda call: call.budget.start(start, kind, dry_run)
        )
