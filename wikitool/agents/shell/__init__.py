"""Find the programs that a shell line runs, without running anything.

The reader follows POSIX quoting, forgives bad syntax, and knows only the variables that the line
itself sets. Any other expansion stays in its word as `$NAME` or `$(...)`.
"""

from wikitool.agents.shell.programs import (
    MESSAGE_OPTIONS,
    Invocation,
    as_git,
    as_invocation,
    invocations,
    pushed_folder,
)
from wikitool.agents.shell.syntax import Command, commands
from wikitool.agents.shell.wrappers import join_folder

__all__ = [
    "MESSAGE_OPTIONS",
    "Command",
    "Invocation",
    "as_git",
    "as_invocation",
    "commands",
    "invocations",
    "join_folder",
    "pushed_folder",
]
