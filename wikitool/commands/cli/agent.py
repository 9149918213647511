import click

from wikitool.commands.cli.app import App, Group, dry_run_option
from wikitool.result import Result


@click.group(cls=Group)
def agent() -> None:
    """Connect an agent client to the wiki.

    \b
    Example:
      wikitool agent setup claude
    """


@agent.command()
@click.argument("client", type=click.Choice(["claude", "codex", "gemini", "opencode", "cursor"]))
@click.option("--mcp", is_flag=True, help="Also register the MCP server.")
@dry_run_option
def setup(app: App, client: str, mcp: bool, dry_run: bool) -> Result:
    """Give a client the instructions, skills, rules and hooks, inside the wiki.

    After an upgrade, run it again: it refreshes the files that you have not edited.

    \b
    Example:
      wikitool agent setup codex --dry-run
    """
    from wikitool.agents.setup import set_up

    return set_up(app.wiki, client, mcp, dry_run)
