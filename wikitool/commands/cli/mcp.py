import gc
from importlib.util import find_spec

import click

from wikitool.commands.cli.app import App, common_options
from wikitool.errors import WikiError
from wikitool.layout import find_root


@click.command(params=common_options())
@click.option("--read-only", is_flag=True, help="Leave the tools that write out of the list.")
@click.pass_obj
def mcp(app: App, read_only: bool) -> int:
    """Serve the everyday operations over MCP, on standard input and output.

    It needs the `mcp` extra, and shares the gate and the budget with the command line.

    \b
    Example:
      wikitool mcp --read-only
    """
    try:
        if find_spec("mcp") is None:
            hint = 'install it from wikitool\'s folder: pip install ".[mcp]"'
            raise WikiError("needs-extra", "the MCP server needs the `mcp` extra", hint)
        root = find_root(app.start)
    except WikiError as error:
        return app.refuse("mcp", error)
    from wikitool.commands.mcp import build_server

    server = build_server(root, app.session, read_only)
    gc.freeze()  # What is loaded by now stays, and would slow every search for cycles.
    server.run()
    return 0
