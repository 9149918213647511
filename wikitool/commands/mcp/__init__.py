"""`wikitool mcp`: the everyday operations as MCP tools, on the CLI's functions, gate and budget.

A tool is a function that takes the `Call` and returns a result. Its name is that in the table of
operations, its other parameters are its arguments, and its docstring is what the model reads.
"""

from wikitool.commands.mcp import publish_tools, read_tools, write_tools
from wikitool.commands.mcp.server import Server


def build_server(root: str, session: str | None, read_only: bool) -> Server:
    server = Server(root, session)
    for module in [read_tools] if read_only else [read_tools, write_tools, publish_tools]:
        for tool in module.TOOLS:
            server.offer(tool)
    return server
