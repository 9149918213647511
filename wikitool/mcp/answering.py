"""Run an operation as one counted call, and turn its reply into a tool's result."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from wikitool.operations.calls import Call
from wikitool.operations.table import OPERATIONS
from wikitool.result import Result
from wikitool.run_budget.sessions import identify_caller
from wikitool.wiki.handle import WikiHandle
from wikitool.wording import text_of

F = TypeVar("F", bound=Callable[..., Any])


class Desk:
    def __init__(self, server: MCPServer[Any], root: str, session: str | None) -> None:
        self._server = server
        self._root = root
        self._session = session

    def tool(self, function: F) -> F:
        operations = [each for each in OPERATIONS if each.tool == function.__name__]
        writes = any(each.writes for each in operations)
        annotations = ToolAnnotations(
            read_only_hint=not writes,
            destructive_hint=any(each.destroys for each in operations) if writes else None,
            open_world_hint=any(each.goes_out for each in operations),
        )
        description = " ".join(str(function.__doc__).split())
        self._server.add_tool(function, description=description, annotations=annotations)
        return function

    def call(self, command: str, context: Context) -> Call:
        """Each call opens the wiki anew, since tools run on several threads."""
        meta = context.request_context.meta or {}
        conversation = meta.get("sessionId") or meta.get("threadId")  # Codex sends these.
        client_id = conversation if isinstance(conversation, str) else None
        return Call(
            command,
            lambda: WikiHandle(self._root),
            lambda: identify_caller(self._session, client_id=client_id),
        )

    def answer(
        self, command: str, context: Context, operation: Callable[[Call], Result]
    ) -> CallToolResult:
        call = self.call(command, context)
        call.depends_on(ascii((context.request_context.params or {}).get("arguments")).encode())
        reply = call.run(lambda: operation(call))
        text = "\n".join(
            filter(None, [text_of(reply.result) if reply.result else "", *reply.remarks()])
        )
        data = json.dumps(reply.as_json(), ensure_ascii=False)
        # A file's name can hold bytes that are no text, and the protocol cannot carry those.
        text, data = (each.encode(errors="replace").decode() for each in (text, data))
        call.finish(reply, len(text.encode()))
        content: list[Any] = [TextContent(type="text", text=text)]
        return CallToolResult(
            content=content, structured_content=json.loads(data), is_error=bool(reply.error)
        )
