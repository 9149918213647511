"""Recognise calls of wikitool and git."""

from collections.abc import Sequence
from typing import NamedTuple

from wikitool.agents.shell.syntax import Command, commands
from wikitool.agents.shell.wrappers import join_folder, split_options
from wikitool.operations import OPERATIONS

_GROUPS = {each.command.split()[0] for each in OPERATIONS if " " in each.command}
# Their value is free text, also where it looks like an option.
TEXT_OPTIONS = ("-m", "--message", "--reader")


class Invocation(NamedTuple):
    """One call of wikitool. `arguments` leaves out `-C`, `--session` and `--json`."""

    command: str
    arguments: tuple[str, ...]
    session: str | None
    folder: str
    repeats: bool


def invocations(line: str | Sequence[str]) -> list[Invocation]:
    return [call for command in commands(line) if (call := as_invocation(command))]


def as_invocation(command: Command) -> Invocation | None:
    if command.program != "wikitool":
        return None
    session, folder = command.session, command.folder
    names: list[str] = []
    arguments: list[str] = []
    words = iter(command.arguments)
    for word in words:
        needs_name = not names or (len(names) == 1 and names[0] in _GROUPS)
        if word == "--":
            arguments += [] if needs_name else [word, *words]
        elif word in TEXT_OPTIONS:
            arguments += [word, next(words, "")]
        elif word == "--session" or word.startswith("--session="):
            session = word.partition("=")[2] if "=" in word else next(words, None)
        elif word.startswith("-C"):
            folder = join_folder(folder, word[2:] or next(words, ""))
        elif needs_name and not word.startswith("-"):
            names.append(word)
        elif word != "--json":
            arguments.append(word)
    name = " ".join(names) or (arguments.pop(0) if arguments else "--help")
    return Invocation(name, tuple(arguments), session or None, folder, command.repeats)


def as_git(command: Command) -> Command | None:
    """A git command seen past git's own options: its `program` is `push`, `rm` and so on."""
    if command.program != "git":
        return None
    options, rest = split_options(command.arguments, "-C -c --git-dir --work-tree --namespace")
    folder = command.folder
    for option, value in options:
        if option in ("-C", "--git-dir"):
            folder = join_folder(folder, value.removesuffix("/.git"))
    if not rest:
        return None
    return command._replace(program=rest[0], arguments=tuple(rest[1:]), folder=folder)


def pushed_folder(command: Command) -> str | None:
    """The folder whose repository a `git push` sends, or None for any other command."""
    git = as_git(command)
    if not git or git.program != "push" or {"-n", "--dry-run", "-h", "--help"} & {*git.arguments}:
        return None
    return git.folder
