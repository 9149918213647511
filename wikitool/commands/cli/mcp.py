from importlib.util import find_spec
from typing import NoReturn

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
        problem = error

        def fail() -> NoReturn:
            raise problem

        return app.answer("mcp", fail, needs_wiki=False)
    from wikitool.commands.mcp import build_server

    build_server(root, app.session, read_only).run()
    return 0
