"""The `wikitool` group, and the one exit that every call takes."""

import importlib
import io
import sys

import click

from wikitool import __version__
from wikitool.commands.cli.app import App, common_options
from wikitool.operations import COMMANDS, operations_of


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(importlib.import_module(f"{__package__}.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by who uses them. Click would cut each summary to one line."""
        for users in ("agents", "people", "set-up"):
            rows = []
            for name in COMMANDS:
                command = self.get_command(ctx, name)
                if command and any(each.users == users for each in operations_of(name)):
                    rows.append((name, command.get_short_help_str(200)))
            with formatter.section(f"Commands for {users}"):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = get_close_matches(args[0], COMMANDS, 1)
            advice = f" Did you mean '{near[0]}'?" if near else ""
            ctx.fail(f"No such command {args[0]!r}.{advice}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    params=common_options(),
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
@click.version_option(__version__, message="wikitool %(version)s")
def cli() -> None:
    """Keep a git-backed LLM wiki: checked evidence, gated publishing, a call budget.

    \b
    Exit codes: 0 done; 1 checks found errors; 2 bad usage or input; 3 a person must
    approve; 4 the budget is spent; 5 git needs attention; 70 a bug.

    \b
    Example:
      wikitool init my-wiki
      wikitool -C my-wiki ingest notes.md
    """


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app = App(arguments)
    words = [*arguments[1:], "--help"] if arguments[:1] in ([], ["help"]) else arguments
    try:
        code = cli.main(words, "wikitool", obj=app, standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.message)
        return 0
    except click.UsageError as error:
        return app.reject(error, COMMANDS)
    except click.Abort:
        click.echo("interrupted", err=True)
        return 130
    return int(code or 0)
