"""Run the command that a person named as the reader, once."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from wikitool.claims.audit.answers import LONGEST_ANSWERS
from wikitool.errors import WikiError
from wikitool.lazy import regex

_NOT_RUNNABLE = (126, 127)
_A_PATH = regex(r"(?<!\S)[\w./-]*[./][\w./-]*(?!\S)")


class NoSuchJudge(WikiError):
    """Another try would fail in the same way."""


def ask(command: str, prompt: str, seconds: int) -> str:
    """It runs in an empty folder: in the wiki, an agent client would load that wiki's hooks."""
    with tempfile.TemporaryDirectory(prefix="wikitool-judge-", ignore_cleanup_errors=True) as top:
        given, said, complaints, folder = (Path(top, name) for name in ("in", "out", "err", "cwd"))
        given.write_bytes(prompt.encode(errors="replace"))
        folder.mkdir()
        # Files, since a pipe would stay open for as long as any child of the judge lived.
        with given.open("rb") as stdin, said.open("wb") as out, complaints.open("wb") as err:
            judge = subprocess.Popen(
                _A_PATH.sub(_absolute, command),
                shell=True,
                cwd=folder,
                env={**os.environ, "PWD": str(folder)},
                stdin=stdin,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        try:
            code = _exit_code(judge, seconds, [said, complaints])
        finally:
            _stop(judge)
        answer, complaint = (_start_of(file) for file in (said, complaints))
    if code:
        last_words = " ".join((complaint.strip() or answer).split())[-300:]
        kind = NoSuchJudge if code in _NOT_RUNNABLE else WikiError
        message = f"the judge exited with {code}" + (f": {last_words}" if last_words else "")
        raise kind("judge-failed", message, "try the command alone, with a question as its input")
    return answer


def _absolute(word: re.Match[str]) -> str:
    """`./judge.sh` still means the file beside the person who typed it."""
    return shlex.quote(os.path.abspath(word[0])) if os.path.isfile(word[0]) else word[0]


def _exit_code(judge: "subprocess.Popen[bytes]", seconds: int, outputs: list[Path]) -> int:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return judge.wait(0.2)
        if any(file.stat().st_size > 8 * LONGEST_ANSWERS for file in outputs):
            raise WikiError("judge-failed", "the judge did not stop writing", "try another")
    message = f"the judge gave no answer within {seconds} s"
    raise WikiError("judge-failed", message, "give it longer with --timeout SECONDS")


def _stop(judge: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(judge.pid, signal.SIGKILL)
        judge.kill()
    judge.wait()


def _start_of(file: Path) -> str:
    with file.open("rb") as stream:
        return stream.read(LONGEST_ANSWERS).decode(errors="replace")
