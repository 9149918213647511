"""Programs that run their arguments, and what a command inherits from those before it."""

import posixpath
import re
from collections.abc import Sequence

_UV_OPTIONS = (
    "-p -w -f -i -P -c -b --python --with --with-editable --with-requirements --from --project "
    "--directory --package --extra --group --only-group --no-group --no-extra --env-file --index "
    "--index-url --default-index --extra-index-url --find-links --cache-dir --config-file --color "
    "--constraints --overrides --exclude-newer --prerelease --resolution --link-mode "
    "--refresh-package --reinstall-package --upgrade-package --python-preference"
)
# Each wrapper's options that take a value.
_WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u -C -S --unset --chdir --split-string",
    "exec": "-a",
    "flock": "-w -E --timeout",
    "ionice": "-c -n",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "time": "-f -o --format --output",
    "timeout": "-s -k --signal --kill-after",
    "uvx": _UV_OPTIONS,
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
}
# The same for programs that run a command only after the word `run`.
_RUNNERS = {
    "conda": "-n -p --name --prefix --cwd",
    "hatch": "-e --env",
    "pdm": "-p --project",
    "pipenv": "",
    "pipx": "--spec --python --index-url --pip-args",
    "pixi": "-e --environment --manifest-path",
    "poetry": "-C -P --directory --project",
    "uv": _UV_OPTIONS,
}
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell")
SESSION_VARIABLE = "WIKITOOL_SESSION"


def join_folder(folder: str, step: str) -> str:
    step = re.sub(r"^\$(HOME\b|\{HOME\})", "~", step)
    step = re.sub(r"^\$(PWD\b|\{PWD\})", ".", step)
    if re.match(r"~|[A-Za-z]:[\\/]", step):
        return step
    return posixpath.normpath(posixpath.join(folder, step))


def program_name(word: str) -> str:
    name = re.split(r"[\\/]", word.removesuffix("/__main__.py"))[-1].removesuffix(".exe")
    # uvx and pipx take a requirement, as in wikitool[mcp]==1.0 or wikitool@latest.
    return "wikitool" if re.match(r"wikitool(\[|@|[=<>~]=|\.__main__$)", name) else name


def split_options(
    words: Sequence[str], valued: str, anywhere: bool = False
) -> tuple[list[tuple[str, str]], list[str]]:
    """Separate the options, with their values, from the operands. The `valued` ones take a value.

    The first operand ends the options, unless they may stand `anywhere`, as for GNU's programs.
    Then short options may be bundled, and the last may take a value: `curl -sSo FILE`.
    """
    names = valued.split()
    options: list[tuple[str, str]] = []
    operands = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if not word.startswith("-"):
            operands.append(word)
            if not anywhere:
                break
        elif word in names:
            options.append((word, next(remaining, "")))
        elif word[:2] in names:
            options.append((word[:2], word[2:]))
        elif anywhere and word[1:].isalpha() and f"-{word[-1]}" in names:
            options += [(word[:-1], ""), (f"-{word[-1]}", next(remaining, ""))]
        else:
            name, _, value = word.partition("=")
            options.append((name, value))
    return options, [*operands, *remaining]


class Scope:
    """What a command inherits from the commands before it."""

    def __init__(self) -> None:
        self.folder = "."
        self.earlier_folder = "."
        self.session: str | None = None
        self.variables: dict[str, str] = {}
        self.loops = 0

    def child(self) -> "Scope":
        child = Scope()
        vars(child).update(vars(self), variables=dict(self.variables))
        return child

    def assign(self, word: str, *, exported: bool) -> None:
        name, equals, value = word.partition("=")
        # The caps keep a line such as `a=$a$a; a=$a$a; ...` from growing without bound.
        if equals and len(value) <= 256 and len(self.variables) < 256:
            self.variables[name] = value
        elif equals:
            self.variables.pop(name, None)
        if exported and name == SESSION_VARIABLE:
            self.session = self.variables.get(name)


def unwrap(words: list[str], scope: Scope) -> list[str] | None:
    """The command that a wrapper runs, or None if this is no wrapper. Updates `scope`."""
    program = program_name(words[0])
    if re.fullmatch(r"py|(python|pypy)[\d.]*w?", program):
        options, rest = split_options(words[1:], "-W -X")
        names = [name for name, _ in options]
        if "-c" in names:
            return None
        module = [name[2:] for name in names if name.startswith("-m") and name != "-m"]
        return module[:1] + rest
    if program in _RUNNERS:
        options, rest = split_options(words[1:], _RUNNERS[program])
        rest = rest[1:] if rest[:1] == ["tool"] else rest
        if rest[:1] != ["run"]:
            return None
        later_options, rest = split_options(rest[1:], _RUNNERS[program])
        options += later_options
    elif program in _WRAPPERS:
        options, rest = split_options(words[1:], _WRAPPERS[program])
    else:
        return None
    for name, value in options:
        if program == "command" and name in ("-v", "-V"):
            return None
        if name in ("--chdir", "--directory", "--cwd") or (program, name) == ("env", "-C"):
            scope.folder = join_folder(scope.folder, value)
        elif program == "env" and name in ("-S", "--split-string"):
            rest = value.split() + rest
    if program in ("xargs", "watch"):
        scope.loops += 1
    return rest[1:] if program in ("timeout", "flock") else rest


def shell_script(arguments: list[str], stdin: str) -> str:
    """The text that `bash ARGUMENTS` runs; empty if it runs a file."""
    options, rest = split_options(arguments, "-o -O -eo -euo -euxo --rcfile -ExecutionPolicy")
    if any(re.fullmatch(r"-[a-z]*c[a-z]*|-Command", name) for name, _ in options):
        return rest[0] if rest else ""
    return stdin if not rest or ("-s", "") in options else ""
