"""Find the programs that a shell line runs, without running anything.

The reader follows POSIX quoting, forgives bad syntax, and knows only the variables that the line
itself sets. Any other expansion stays in its word as `$NAME` or `$(...)`.
"""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple


class Command(NamedTuple):
    """One simple command, with wrappers such as `env` and `uv run` taken off."""

    program: str  # Without its folder; empty for a bare redirection.
    arguments: tuple[str, ...]
    folder: str  # Where it runs, relative to where the line starts.
    session: str | None  # WIKITOOL_SESSION, if the line puts it in the environment.
    outputs: tuple[str, ...]  # The files it is redirected to.
    stdin: str  # Its here-document or here-string.
    repeats: bool  # In a loop or under xargs, so it may run any number of times.


class Invocation(NamedTuple):
    """One call of wikitool. `arguments` leaves out `-C`, `--session` and `--json`."""

    command: str
    arguments: tuple[str, ...]
    session: str | None
    folder: str
    repeats: bool


def commands(line: str | Sequence[str]) -> list[Command]:
    """The commands of a shell line or an argument vector, in the order they start."""
    reader = _Reader(line if isinstance(line, str) else "", _Scope(), [], depth=0)
    if isinstance(line, str):
        reader.read_script()
    else:
        reader.run(list(line), _Redirections(), _Scope())
    return reader.found


def invocations(line: str | Sequence[str]) -> list[Invocation]:
    return [call for command in commands(line) if (call := as_invocation(command))]


_GROUPS = ("agent", "budget", "index", "sources")
MESSAGE_OPTIONS = ("-m", "--message")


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
        elif word in MESSAGE_OPTIONS:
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
    options, rest = _split_options(command.arguments, "-C -c --git-dir --work-tree --namespace")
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


def join_folder(folder: str, step: str) -> str:
    step = re.sub(r"^\$(HOME\b|\{HOME\})", "~", step)
    step = re.sub(r"^\$(PWD\b|\{PWD\})", ".", step)
    if re.match(r"~|[A-Za-z]:[\\/]", step):
        return step
    return posixpath.normpath(posixpath.join(folder, step))


# Programs that run their arguments.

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
# The same for those that do so only after the word `run`.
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
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell")
_KEYWORDS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_SESSION = "WIKITOOL_SESSION"


def _program(word: str) -> str:
    name = re.split(r"[\\/]", word.removesuffix("/__main__.py"))[-1].removesuffix(".exe")
    # uvx and pipx take a requirement, as in wikitool[mcp]==1.0 or wikitool@latest.
    return "wikitool" if re.match(r"wikitool(\[|@|[=<>~]=|\.__main__$)", name) else name


def _split_options(words: Sequence[str], valued: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Separate the leading options, with their values, from the words after them."""
    names = valued.split()
    options: list[tuple[str, str]] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if not word.startswith("-"):
            return options, [word, *remaining]
        if word in names:
            options.append((word, next(remaining, "")))
        elif word[:2] in names:
            options.append((word[:2], word[2:]))
        else:
            name, _, value = word.partition("=")
            options.append((name, value))
    return options, list(remaining)


class _Scope:
    """What a command inherits from the commands before it."""

    def __init__(self) -> None:
        self.folder = "."
        self.earlier_folder = "."
        self.session: str | None = None
        self.variables: dict[str, str] = {}
        self.loops = 0

    def child(self) -> "_Scope":
        child = _Scope()
        vars(child).update(vars(self), variables=dict(self.variables))
        return child

    def assign(self, word: str, *, exported: bool) -> None:
        name, equals, value = word.partition("=")
        # The caps keep a line such as `a=$a$a; a=$a$a; ...` from growing without bound.
        if equals and len(value) <= 256 and len(self.variables) < 256:
            self.variables[name] = value
        elif equals:
            self.variables.pop(name, None)
        if exported and name == _SESSION:
            self.session = self.variables.get(name)


def _unwrap(words: list[str], scope: _Scope) -> list[str] | None:
    """The command that a wrapper runs, or None if this is no wrapper. Updates `scope`."""
    program = _program(words[0])
    if re.fullmatch(r"py|(python|pypy)[\d.]*w?", program):
        options, rest = _split_options(words[1:], "-W -X")
        names = [name for name, _ in options]
        if "-c" in names:
            return None
        module = [name[2:] for name in names if name.startswith("-m") and name != "-m"]
        return module[:1] + rest
    if program in _RUNNERS:
        options, rest = _split_options(words[1:], _RUNNERS[program])
        rest = rest[1:] if rest[:1] == ["tool"] else rest
        if rest[:1] != ["run"]:
            return None
        later_options, rest = _split_options(rest[1:], _RUNNERS[program])
        options += later_options
    elif program in _WRAPPERS:
        options, rest = _split_options(words[1:], _WRAPPERS[program])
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


def _shell_script(arguments: list[str], stdin: str) -> str:
    """The text that `bash ARGUMENTS` runs; empty if it runs a file."""
    options, rest = _split_options(arguments, "-o -O -eo -euo -euxo --rcfile -ExecutionPolicy")
    if any(re.fullmatch(r"-[a-z]*c[a-z]*|-Command", name) for name, _ in options):
        return rest[0] if rest else ""
    return stdin if not rest or ("-s", "") in options else ""


# Syntax.

_MAX_DEPTH = 40
_BLANKS = re.compile(r"(?:[ \t\r]|\\\r?\n)*+(?:#[^\n]*)?")
_REDIRECTION = re.compile(r"(?:\d*(<<<|<<-|<<|<>|<&|>>|>&|>\||<|>)|(&>>?))(?!\()")
_OPERATOR = re.compile(r";;&?|;&|&&|\|\||\|&|[;&|\n()]")
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]+""")
_QUOTED = re.compile(r'[^"\\$`]+')
_VARIABLE = re.compile(r"\$(?:(\w+)|\{([^}$`]*)\})")
_ARITHMETIC = re.compile(r"\$?\(\((?:[^()`]|\([^()`]*\))*+\)\)")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]|\\.)*+)'?", re.DOTALL)
_BACKTICKED = re.compile(r"`((?:[^`\\]|\\.)*+)`?", re.DOTALL)
_SUBSTITUTED = "$(...)"
_FIELD_BREAK = "\0"


class _Redirections:
    def __init__(self) -> None:
        self.outputs: list[str] = []
        self.stdin = ""


class _Reader:
    def __init__(self, text: str, scope: _Scope, found: list[Command], depth: int) -> None:
        self.text = text
        self.at = 0
        self.scope = scope
        self.found = found
        self.depth = depth
        # Where reading goes on after this line, if the line opens here-documents.
        self.after_documents: int | None = None

    def read_script(self, *, in_parentheses: bool = False) -> None:
        words: list[str] = []
        redirections = _Redirections()
        open_cases, in_pattern = 0, False
        while True:
            self._take(_BLANKS)
            if redirection := self._take(_REDIRECTION):
                self._redirect(redirection[1] or redirection[2], redirections)
            elif words in ([], ["for"]) and self._take(_ARITHMETIC):
                continue
            elif (operator := self._take(_OPERATOR)) or self.at >= len(self.text):
                symbol = operator[0] if operator else ""
                if symbol == "\n" and self.after_documents is not None:
                    self.at, self.after_documents = max(self.at, self.after_documents), None
                if in_pattern and symbol:
                    in_pattern = symbol != ")"
                elif symbol == "(":
                    self._open_parenthesis(words)
                else:
                    piped = self._finish(words, redirections)
                    if not symbol or (symbol == ")" and in_parentheses):
                        return
                    in_pattern = open_cases > 0 and symbol.startswith((";;", ";&"))
                    redirections = _Redirections()
                    redirections.stdin = piped if symbol == "|" else ""
                words = []
            else:
                word = self._word()
                if not words and word == "esac":
                    open_cases, in_pattern = max(0, open_cases - 1), False
                elif not words and word in _KEYWORDS:
                    step = {"while": 1, "until": 1, "done": -1}.get(word, 0)
                    self.scope.loops = max(0, self.scope.loops + step)
                elif word == "in" and len(words) == 2 and words[0] == "case":
                    words, open_cases, in_pattern = [], open_cases + 1, True
                elif word == "{" and words[:1] in (["function"], ["time"]):
                    words = []
                elif _FIELD_BREAK in word and not _ASSIGNMENT.match(word):
                    words += filter(None, word.split(_FIELD_BREAK))
                else:
                    self.scope.loops += not words and word in ("for", "select")
                    words.append(word.replace(_FIELD_BREAK, " "))

    def run(self, words: list[str], redirections: _Redirections, scope: _Scope) -> None:
        """Record a command, or the commands that it hands to a shell."""
        start_folder = scope.folder
        for _ in range(_MAX_DEPTH):
            count = next((n for n, word in enumerate(words) if not _ASSIGNMENT.match(word)), 0)
            for word in words[:count]:
                scope.assign(word, exported=True)
            words = words[count:]
            if not (inner := words and _unwrap(words, scope)):
                break
            words = inner
        program, arguments = (_program(words[0]), words[1:]) if words else ("", [])
        outputs = () if program == "[[" else tuple(redirections.outputs)
        command = Command(
            program,
            tuple(arguments),
            scope.folder,
            scope.session,
            outputs,
            redirections.stdin,
            scope.loops > 0,
        )
        if outputs and scope.folder != start_folder:
            # The shell opens them before a wrapper changes the folder.
            self.found.append(Command("", (), start_folder, None, outputs, "", command.repeats))
            command = command._replace(outputs=())
        self.found.append(command)
        if program in _SHELLS:
            self._read_other(_shell_script(arguments, redirections.stdin), scope)
        elif program == "eval":
            self._read_other(" ".join(arguments), scope)
        elif program == "find" and "-exec" in arguments and self.depth < _MAX_DEPTH:
            scope.loops += 1
            inner = arguments[arguments.index("-exec") + 1 :]
            end = next((n for n, word in enumerate(inner) if word in (";", "+")), len(inner))
            _Reader("", scope, self.found, self.depth + 1).run(inner[:end], _Redirections(), scope)

    def _finish(self, words: list[str], redirections: _Redirections) -> str:
        """Act on a whole command, and return what it is certain to print."""
        scope = self.scope
        if words[:1] == ["export"] or all(_ASSIGNMENT.match(word) for word in words):
            for word in words:
                scope.assign(word, exported=words[0] == "export")
            words = []
        if words or redirections.outputs:
            self.run(words, redirections, scope.child())
        if words[:1] in (["cd"], ["pushd"], ["popd"]):
            step = next((word for word in words[1:] if word not in ("-L", "-P", "--")), "~")
            goes_back = step == "-" or words[0] == "popd"
            target = scope.earlier_folder if goes_back else join_folder(scope.folder, step)
            scope.folder, scope.earlier_folder = target, scope.folder
        if words == ["cat"]:
            return redirections.stdin
        return " ".join(words[1:]) if words[:1] == ["echo"] else ""

    def _open_parenthesis(self, words: list[str]) -> None:
        start = len(self.found)
        self._read_subshell()
        if words and words[-1].endswith("="):
            del self.found[start:]  # An array's items are not commands.

    def _read_subshell(self) -> None:
        if self.depth < _MAX_DEPTH:
            outer, self.scope = self.scope, self.scope.child()
            self.depth += 1
            self.read_script(in_parentheses=True)
            self.depth -= 1
            self.scope = outer

    def _read_other(self, script: str, scope: _Scope) -> None:
        if self.depth < _MAX_DEPTH:
            _Reader(script, scope.child(), self.found, self.depth + 1).read_script()

    def _redirect(self, operator: str, redirections: _Redirections) -> None:
        self._take(_BLANKS)
        start = self.at
        target = self._word().replace(_FIELD_BREAK, " ")
        if operator == "<<<":
            redirections.stdin = target
        elif operator.startswith("<<"):
            body = self._here_document(target, strip_tabs=operator == "<<-")
            if self.text[start : self.at] == target and self.depth < _MAX_DEPTH:
                # With an unquoted delimiter the shell runs the body's `...` and $(...).
                body = _Reader(body, self.scope, self.found, self.depth + 1)._quoted(until="")
            redirections.stdin = body
        elif ">" in operator and not (operator == ">&" and re.fullmatch(r"\d+|-", target)):
            redirections.outputs.append(target)

    def _here_document(self, delimiter: str, *, strip_tabs: bool) -> str:
        """Look ahead for the body; `read_script` steps over it at the end of this line."""
        start = self.after_documents
        if start is None:
            line_end = re.compile(r"(?<!\\)\n").search(self.text, self.at)
            start = line_end.end() if line_end else len(self.text)
        indent = r"\t*" if strip_tabs else ""
        closing = re.compile(rf"^{indent}{re.escape(delimiter)}(?:\r?$|(?=\)))", re.MULTILINE)
        end = closing.search(self.text, start)
        if not end:
            self.after_documents = len(self.text)
            return self.text[start:]
        self.after_documents = end.end() + self.text.startswith("\n", end.end())
        return self.text[start : end.start()]

    def _word(self) -> str:
        parts = []
        while self.at < len(self.text):
            character = self.text[self.at]
            if plain := self._take(_PLAIN):
                parts.append(plain[0])
            elif character == "'":
                end = self.text.find("'", self.at + 1)
                end = len(self.text) if end < 0 else end
                parts.append(self.text[self.at + 1 : end])
                self.at = end + 1
            elif character == '"':
                self.at += 1
                parts.append(self._quoted(until='"'))
            elif character == "\\":
                escaped = self.text[self.at + 1 : self.at + 2]
                parts.append("" if escaped == "\n" else escaped)
                self.at += 2
            elif quoted := self._take(_ANSI_QUOTED):
                parts.append(re.sub(r"\\(['\\])", r"\1", quoted[1].replace("\\n", "\n")))
            elif character in "$`" or self.text.startswith(("<(", ">("), self.at):
                parts.append(re.sub(r"\s+", _FIELD_BREAK, self._expansion()))
            else:
                break
        return "".join(parts)

    def _quoted(self, until: str) -> str:
        parts = []
        while self.at < len(self.text):
            character = self.text[self.at]
            if plain := self._take(_QUOTED):
                parts.append(plain[0])
            elif character in "$`":
                parts.append(self._expansion())
            elif character == "\\" and self.text.startswith(tuple('\n\\$`"'), self.at + 1):
                parts.append(self.text[self.at + 1].strip("\n"))
                self.at += 2
            else:
                self.at += 1
                if character == until:
                    break
                parts.append(character)
        return "".join(parts)

    def _expansion(self) -> str:
        if variable := self._take(_VARIABLE):
            return self.scope.variables.get(variable[1] or variable[2], variable[0])
        if backticked := self._take(_BACKTICKED):
            self._read_other(re.sub(r"\\([`\\$])", r"\1", backticked[1]), self.scope)
        elif not self._take(_ARITHMETIC):
            self.at += 1
            if not self.text.startswith("(", self.at):
                return "$"
            self.at += 1
            self._read_subshell()
        return _SUBSTITUTED

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match
