"""The tools that change the work tree."""

from typing import Any

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult

from wikitool.edit import batch, batch_file
from wikitool.edit import undo as undoing
from wikitool.errors import WikiError
from wikitool.git_publish import syncing
from wikitool.mcp.answering import Desk
from wikitool.operations.calls import Call
from wikitool.result import Result
from wikitool.sources import ingest as ingesting
from wikitool.sources.store import Options


def add_tools(desk: Desk) -> None:
    @desk.tool
    def ingest(
        ctx: Context,
        paths: tuple[str, ...] = (),
        text: str = "",
        title: str = "",
        supersedes: str = "",
        encoding: str = "",
    ) -> CallToolResult:
        """Store files, folders, URLs or `text` as sources, and name the related pages."""

        def operation(call: Call) -> Result:
            given = [*paths, "-"] if text else list(paths)
            if not given:
                raise WikiError("bad-usage", "there is nothing to ingest", "give `paths` or `text`")
            options = Options(title, supersedes, encoding)
            return ingesting.ingest(
                call.wiki, given, options, stdin=lambda most: text.encode(errors="replace")[:most]
            )

        return desk.answer("ingest", ctx, operation)

    @desk.tool
    def apply(ctx: Context, edits: list[dict[str, Any]], dry_run: bool = False) -> CallToolResult:
        """Make many edits, all or none, and lint them. An edit is one of {create: TITLE, type,
        description, body}, {append: PAGE, section, body}, {replace: PAGE, section, body},
        {touch: PAGE, set: {K: V}, add: {K: [V]}, remove: [K]}, {move: PAGE, to},
        {merge: PAGE, into}, {delete: PAGE}; it may carry the `rev` from show."""

        def operation(call: Call) -> Result:
            return batch.apply(call.wiki, batch_file.as_batch(batch_file.as_value(edits)), dry_run)

        return desk.answer("apply", ctx, operation)

    @desk.tool
    def undo(ctx: Context) -> CallToolResult:
        """Take back the last edit, unless one of its files has changed since."""
        return desk.answer("undo", ctx, lambda call: undoing.undo(call.wiki))

    @desk.tool
    def sync(ctx: Context) -> CallToolResult:
        """Bring in upstream's work, and keep yours on top."""
        return desk.answer("sync", ctx, lambda call: syncing.sync(call.wiki))
