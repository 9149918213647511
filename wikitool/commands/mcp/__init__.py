"""`wikitool mcp`: the everyday operations as MCP tools, on the CLI's functions, gate and budget."""

from wikitool.commands.mcp import decline_tool
from wikitool.commands.mcp import publish_tools as publishing
from wikitool.commands.mcp import read_tools as reading
from wikitool.commands.mcp import write_tools as writing
from wikitool.commands.mcp.server import Server


def build_server(root: str, session: str | None, read_only: bool) -> Server:
    server = Server(root, session)
    reading.add_tools(server)
    if not read_only:
        writing.add_tools(server)
        decline_tool.add_tool(server)
        publishing.add_tools(server)
    return server
