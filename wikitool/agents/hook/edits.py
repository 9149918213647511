"""The files that a shell command or a patch is certain to change."""

import posixpath
import re
from typing import NamedTuple

from wikitool.agents.shell.programs import as_git
from wikitool.agents.shell.syntax import Command
from wikitool.agents.shell.wrappers import join_folder, split_options


class Edit(NamedTuple):
    path: str
    follows_link: bool = True  # False if a symbolic link at `path` is itself what changes.
    copied: tuple[str, ...] = ()  # If `path` is a folder, the names written inside it.


def patched_files(patch: str) -> list[str]:
    headers = r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
    return [path.strip() for path in re.findall(headers, patch, re.MULTILINE)]


def edits_of(command: Command) -> list[Edit]:
    """The files that a command changes, relative to the folder where its shell line starts."""
    edits = [Edit(join_folder(command.folder, path)) for path in command.outputs]
    git = as_git(command)
    if git and git.program in ("rm", "mv") and not {"-n", "--dry-run"} & {*git.arguments}:
        command = git
    return edits + [
        edit._replace(path=join_folder(command.folder, edit.path))
        for edit in _changed(command.program, command.arguments, command.stdin)
    ]


def _changed(program: str, arguments: tuple[str, ...], stdin: str) -> list[Edit]:
    paths: list[str] = []
    match program:
        case "rm" | "unlink":
            return [Edit(path, follows_link=False) for path in _parse(arguments)[1]]
        case "mv" | "cp":
            options, sources = _parse(arguments, "-t --target-directory -S")
            target = options.get("-t") or options.get("--target-directory")
            if not target and len(sources) < 2:
                return []
            target = target or sources.pop()
            moved = [Edit(path, follows_link=False) for path in sources if program == "mv"]
            return [*moved, Edit(target, copied=tuple(map(posixpath.basename, sources)))]
        case "tee" | "touch" | "truncate":
            paths = _parse(arguments, "-r -s -d -t")[1]
        case "sed" | "perl":
            scripts = "-e -f --expression --file"
            options, operands = _parse(arguments, scripts)
            if any(re.match(r"-[nprsuzE0]*i|--in-place", option) for option in options):
                paths = operands if options.keys() & scripts.split() else operands[1:]
        case "dd":
            paths = [word.removeprefix("of=") for word in arguments if word.startswith("of=")]
        case "curl" | "wget":
            names = "-o --output" if program == "curl" else "-O --output-document"
            options = _parse(arguments, names)[0]
            paths = [options[name] for name in names.split() if options.get(name, "-") != "-"]
        case "apply_patch":
            paths = patched_files("\n".join([*arguments, stdin]))
    return [Edit(path) for path in paths]


def _parse(arguments: tuple[str, ...], valued: str = "") -> tuple[dict[str, str], list[str]]:
    options, operands = split_options(arguments, valued, anywhere=True)
    return dict(options), list(filter(None, operands))
