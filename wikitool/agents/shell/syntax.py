"""Read a shell line into simple commands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wikitool.agents.shell.wrappers import (
    SHELLS,
    Scope,
    join_folder,
    program_name,
    shell_script,
    unwrap,
)

_KEYWORDS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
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


class Command(NamedTuple):
    """One simple command, with wrappers such as `env` and `uv run` taken off."""

    program: str  # Without its folder; empty for a bare redirection.
    arguments: tuple[str, ...]
    folder: str  # Where it runs, relative to where the line starts.
    session: str | None  # WIKITOOL_SESSION, if the line puts it in the environment.
    outputs: tuple[str, ...]  # The files it is redirected to.
    stdin: str  # Its here-document or here-string.
    repeats: bool  # In a loop or under xargs, so it may run any number of times.


def commands(line: str | Sequence[str]) -> list[Command]:
    """The commands of a shell line or an argument vector, in the order they start."""
    reader = _Reader(line if isinstance(line, str) else "", Scope(), [], depth=0)
    if isinstance(line, str):
        reader.read_script()
    else:
        reader.run(list(line), _Redirections(), Scope())
    return reader.found


class _Redirections:
    def __init__(self) -> None:
        self.outputs: list[str] = []
        self.stdin = ""


class _Reader:
    def __init__(self, text: str, scope: Scope, found: list[Command], depth: int) -> None:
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

    def run(self, words: list[str], redirections: _Redirections, scope: Scope) -> None:
        """Record a command, or the commands that it hands to a shell."""
        start_folder = scope.folder
        for _ in range(_MAX_DEPTH):
            count = next((n for n, word in enumerate(words) if not _ASSIGNMENT.match(word)), 0)
            for word in words[:count]:
                scope.assign(word, exported=True)
            words = words[count:]
            if not (inner := words and unwrap(words, scope)):
                break
            words = inner
        program, arguments = (program_name(words[0]), words[1:]) if words else ("", [])
        outputs = () if program == "[[" else tuple(redirections.outputs)
        stdin, repeats = redirections.stdin, scope.loops > 0
        if outputs and scope.folder != start_folder:
            # The shell opens the output files before a wrapper changes the folder.
            self.found.append(Command("", (), start_folder, None, outputs, "", repeats))
            outputs = ()
        self.found.append(
            Command(program, tuple(arguments), scope.folder, scope.session, outputs, stdin, repeats)
        )
        if program in SHELLS:
            self._read_nested(shell_script(arguments, stdin), scope)
        elif program == "eval":
            self._read_nested(" ".join(arguments), scope)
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

    def _read_nested(self, script: str, scope: Scope) -> None:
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
            self._read_nested(re.sub(r"\\([`\\$])", r"\1", backticked[1]), self.scope)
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
