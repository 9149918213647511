import click

from wikitool.commands.cli.app import common_options


@click.command(params=common_options())
@click.argument("event")
@click.option(
    "--client",
    metavar="NAME",
    help="claude, codex, gemini, opencode or cursor; else told from the input.",
)
def hook(event: str, client: str | None) -> int:
    """Answer an agent client's hook: EVENT is pre-tool or session-start.

    `agent setup` installs it. The client sends JSON on standard input.

    \b
    Example:
      wikitool hook pre-tool --client claude
    """
    from wikitool.agents.hook import main

    return main([event, *(["--client", client] if client else [])])
