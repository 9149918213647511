"""Run the command that a person named as the reader, once."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from wikitool.claims.audit.answers import LONGEST_ANSWERS, Answer, read_answers
from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.page.secrets import MASK, redact

_NOT_RUNNABLE = (126, 127)
_MOST_OUTPUT = 8 * LONGEST_ANSWERS
_TAIL_LENGTH = 300
_TRY_IT_ALONE = "try the command alone, with a question as its input"

# A shell word. The first group is any `--option=` or `NAME=` before it.
_WORD = regex(r"""([\w-]+=)?((?:[^\s'"\\;&|<>()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)""")
_FILE_NAME = regex(r"(?!/)(?=.*[./])[\w ./\\-]+")
# Clients read `@path` as "attach that file", even without tools, and `$name` as "load that skill".
_MENTION = regex(r"@|\$(?=[A-Za-z])")
# Ollama wraps lines even into a file: it steps back over the start of a word, and writes it again.
_WRAP = regex(r"(?:\x1b\[(\d{1,4})D)?\x1b\[K\n")
_ESCAPE = regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))")
_THINKING = regex(r"(?s)\A\s*(?:<think>|Thinking\.\.\.\n).*?(?:</think>|\.\.\.done thinking\.|\Z)")
# As in `API_KEY=x`, `--token x` and `Authorization: Bearer x`.
_CREDENTIAL = regex(
    r"(?i)(?:key|token|secret|pass|credential|auth)[\w-]{0,40}[=: ]+(?:bearer |basic )?"
    r"""(?:'([^']{6,})'|"([^"]{6,})"|([^\s'";&|<>()]{6,}))"""
)


class NoSuchJudge(WikiError):
    """Another try would fail in the same way."""


def ask(command: str, prompt: str, seconds: int) -> dict[str, Answer]:
    """Run the judge and parse its answers.

    `@` and `$` are escaped as in JSON, so all text from the wiki must be inside JSON strings.
    """
    prompt = _MENTION.sub(lambda sign: f"\\u{ord(sign[0]):04x}", prompt)
    code, said, errors = _run(_WORD.sub(_with_absolute_path, command), prompt, seconds)
    if code:
        kind = NoSuchJudge if code in _NOT_RUNNABLE else WikiError
        ending = f"exited with {code}" if code > 0 else f"was ended by signal {-code}"
        message = f"the judge {ending}{_output_tail(errors.strip() or said, command)}"
        raise kind("judge-failed", message, _TRY_IT_ALONE)
    try:
        return read_answers(_THINKING.sub("", said)[-LONGEST_ANSWERS:])
    except WikiError:
        tail = _output_tail(said.strip() or errors, command)
        message = f"the judge gave no list of answers{tail}"
        raise WikiError("judge-failed", message, _TRY_IT_ALONE) from None


def _with_absolute_path(match: re.Match[str]) -> str:
    """Make a relative path absolute, since the judge runs in another folder than the user."""
    name, word = match[1] or "", match[2]
    if os.name != "posix":
        path = word.strip('"')
        return f'{name}"{os.path.abspath(path)}"' if _is_relative_path(path) else match[0]
    # The word stays as it was typed, since the shell may have something to expand in it.
    is_path = _is_relative_path("".join(shlex.split(word)))
    return f"{name}{shlex.quote(os.getcwd())}/{word}" if is_path else match[0]


def _is_relative_path(word: str) -> bool:
    """Whether a word is a file here. None may stand in for `claude`, `python3.13` or `@a/tool`."""
    if word.startswith(("./", "../")):
        return True
    is_program = "/" not in word and shutil.which(word)
    return bool(_FILE_NAME.fullmatch(word)) and not is_program and os.path.isfile(word)


def _run(command: str, prompt: str, seconds: int) -> tuple[int, str, str]:
    """The judge runs in an empty folder: in the wiki, a client would load that wiki's hooks."""
    with ExitStack() as stack:
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="wikitool-judge-", ignore_cleanup_errors=True)
        )
        # Files, since a pipe would stay open for as long as any child of the judge lived.
        given, *outputs = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        judge = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env={**os.environ, "PWD": folder},
            stdin=given,
            stdout=outputs[0],
            stderr=outputs[1],
            start_new_session=True,
        )
        try:
            with _watched(judge):
                code = _exit_code(judge, seconds, outputs)
        finally:
            _stop(judge)
        return code, _as_shown(outputs[0]), _as_shown(outputs[1])


@contextmanager
def _watched(judge: "subprocess.Popen[bytes]") -> Iterator[None]:
    """Start a watchdog that kills the judge, which costs money, if wikitool itself is killed."""
    if os.name != "posix":
        yield
        return
    script = f"read _; kill -s KILL -- -{judge.pid} 2>/dev/null"
    with subprocess.Popen(script, shell=True, stdin=subprocess.PIPE, start_new_session=True):
        yield


def _exit_code(judge: "subprocess.Popen[bytes]", seconds: int, outputs: Sequence[IO[bytes]]) -> int:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            judge.wait(0.02)
        if any(os.fstat(file.fileno()).st_size > _MOST_OUTPUT for file in outputs):
            message = f"the judge wrote more than {_MOST_OUTPUT // 10**6} MB"
            raise WikiError("judge-failed", message, _TRY_IT_ALONE)
        if judge.returncode is not None:
            return judge.returncode
    message = f"the judge gave no answer within {seconds} s"
    raise WikiError("judge-failed", message, "give it longer with --timeout SECONDS")


def _stop(judge: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(judge.pid, signal.SIGKILL)
        judge.kill()
    judge.wait()


def _as_shown(output: IO[bytes]) -> str:
    """The output as text, without terminal escapes and the line wrapping that they do."""
    output.seek(0)
    text = output.read(_MOST_OUTPUT).decode(errors="replace")
    lines, start = [], 0
    for wrap in _WRAP.finditer(text):
        lines.append(text[start : max(start, wrap.start() - int(wrap[1] or 0))])
        start = wrap.end()
    return _ESCAPE.sub("", "".join([*lines, text[start:]]))


def _output_tail(output: str, command: str) -> str:
    """The end of the output, for an error. Credentials are masked first: a cut could halve one."""
    settings = [f"{name}={shlex.quote(value)}" for name, value in os.environ.items()]
    found = (match for text in (command, *settings) for match in _CREDENTIAL.findall(text))
    for secret in sorted(map("".join, found), key=len, reverse=True):
        output = output.replace(secret, MASK)
    words = " ".join(redact(output[-LONGEST_ANSWERS:]).split())
    return f": {'…' * (len(words) > _TAIL_LENGTH)}{words[-_TAIL_LENGTH:]}" if words else ""
