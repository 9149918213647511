"""`todo --decline` is a tool of its own, so that `todo` changes nothing."""

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult

from wikitool.commands.mcp.server import Server
from wikitool.status.todo import listing


def add_tool(server: Server) -> None:
    @server.offer
    def decline(ctx: Context, ids: list[str], reason: str, dry_run: bool = False) -> CallToolResult:
        """Put tasks or items of todo aside until their facts change."""
        return server.answer(
            "todo", ctx, lambda call: listing.decline(call.wiki, ids, reason, dry_run=dry_run)
        )
