"""What agents may run unasked, and what is left to a person, read off the table of operations.

The hook imports this before every tool call, so it must stay light.
"""

from collections.abc import Collection

from wikitool.operations import OPERATIONS, operations_of

# How agents begin a line. Rules match text, and a wildcard here could stand for another command.
LINE_STARTS = ("wikitool", "wikitool --json", "wikitool -C .")
HELP_WORDS = ("--help", "-h", "help", "--version")

# What must follow a command that is a common word. Otherwise `wikitool -C . search server` would
# be taken for `serve`, and `wikitool -C . publish -m "the correct date"` for `correct`.
_ENDINGS = {"serve": ("", " *"), "correct": (" *--reason*",)}


def _shortest_prefix(command: str) -> str:
    """The command's group, such as "sources", if one rule can allow all of it; else itself."""
    group = command.partition(" ")[0]
    return group if all(each.is_everyday for each in operations_of(group)) else command


EVERYDAY = tuple(
    dict.fromkeys(_shortest_prefix(each.command) for each in OPERATIONS if each.is_everyday)
)
# The starts of the lines that run unasked. Each client needs another rule to catch `--confirm`.
UNASKED_LINES = (
    *(f"{start} {command}" for start in LINE_STARTS for command in EVERYDAY),
    *(f"wikitool {word}" for word in HELP_WORDS),
)
PERSONS_COMMANDS = tuple(each.command for each in OPERATIONS if each.is_for_a_person_only)
# (command, flag), where the flag makes an everyday command a person's.
PERSONS_FLAGS = tuple((each.command, flag) for each in OPERATIONS for flag in each.persons_flags)


def persons_act(command: str, flags: Collection[str]) -> str | None:
    """What a call does that only a person may, worded to follow "this ..."; else None."""
    rows = [each for each in OPERATIONS if each.command == command]
    flagged = [each for each in rows if each.flag and each.flag in flags]
    for row in flagged or [each for each in rows if not each.flag]:
        if row.is_for_a_person_only or any(flag in flags for flag in row.persons_flags):
            return row.persons_act
    return None


def persons_line_patterns() -> list[str]:
    """Wildcard patterns for a person's commands, also behind `uv run` and the common options."""
    patterns = [f"*wikitool*{command}*{flag}*" for command, flag in PERSONS_FLAGS]
    for command in PERSONS_COMMANDS:
        words = command.replace(" ", "*")
        endings = _ENDINGS.get(command, ("*",))
        patterns += [f"*wikitool {words}*", *(f"*wikitool -* {words}{end}" for end in endings)]
    return patterns
