import subprocess
import sys

import click
import pytest

from wikitool.commands.cli.main import cli
from wikitool.operations import OPERATIONS, is_free, operations_of


def leaves(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from leaves(command, (*words, name))
        else:
            yield " ".join([*words, name]), {flag for each in command.params for flag in each.opts}


def test_the_table_and_the_command_line_agree():
    flags = dict(leaves(cli))
    assert sorted(flags) == sorted(each.command for each in OPERATIONS if not each.flag)
    for command in flags:
        rows = operations_of(command)
        named = {flag for row in rows for flag in (row.flag, *row.persons_flags) if flag}
        assert named <= flags[command], command
        assert any(row.writes for row in rows) == ("--dry-run" in flags[command]), command


def test_what_only_a_person_may_do_is_neither_everyday_nor_a_tool():
    reserved = [each for each in OPERATIONS if each.is_for_a_person_only]
    assert {"approve", "budget extend"} <= {each.command for each in reserved}
    assert not any(each.is_everyday or each.tool for each in reserved)


def test_all_that_is_meant_for_agents_has_a_tool():
    assert [each.command for each in OPERATIONS if each.users == "agents" and not each.tool] == []


@pytest.mark.parametrize(
    "command", ["budget", "budget status", "budget typo", "git-hook run", "verify", "approve"]
)
def test_free_commands(command):
    assert is_free(command)


@pytest.mark.parametrize("command", ["status", "sources", "sources list", "unknown", "bud", ""])
def test_counted_commands(command):
    assert not is_free(command)


def test_the_table_imports_nothing_else_of_wikitool():
    script = "import sys, wikitool.operations; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    ours = {name for name in imported if name.startswith("wikitool.")}
    assert ours <= {"wikitool.errors", "wikitool.operations"}


def test_help_groups_the_commands_by_who_uses_them(wiki):
    groups = {}
    for section in wiki.run("--help").out.split("\n\n"):
        heading, *lines = section.split("\n")
        groups[heading] = {line.split()[0] for line in lines if line[2:3].strip()}
    assert {"ingest", "publish", "budget"} <= groups["Commands for agents:"]
    assert {"review", "approve", "budget"} <= groups["Commands for people:"]
    assert {"init", "agent", "mcp"} <= groups["Commands for set-up:"]
    assert "approve" not in groups["Commands for agents:"]
