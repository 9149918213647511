"""Start git, and turn its failures into errors. Private to this package.

Commands that act (commit, merge, fetch, push) go through GitPython's command layer. Queries, and
`git add` to a temporary index, are plain child processes: importing GitPython takes longer than all
the queries of an `ingest` or a `lint`. GitPython's other layers are not used. Its `Repo` parses
git's settings in Python, its index stages ignored files and commits without signing, and its blob
reader knows only SHA-1.
"""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, cast

from wikitool.errors import GitError

if TYPE_CHECKING:
    from subprocess import Popen

Variables = Mapping[str, str]

# A hook passes these down, and they would aim our commands at the hook's repository or index.
_HOOK_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
)
# With one of these set, git would read our pathspecs as something else.
_PATHSPEC_VARIABLES = (
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_ENVIRONMENT_LOCK = threading.Lock()
_MOST_LINES_SAID = 40
_REMOTE_COMMANDS = ("fetch", "push", "ls-remote")


class Location:
    """Where git runs, and with which variables."""

    def __init__(self, folder: Path, in_hook: bool, variables: Variables) -> None:
        self.folder = folder
        self.in_hook = in_hook
        self.variables = variables
        # The seconds after which a command that talks to a remote is stopped. The web app sets it,
        # since nobody there can press Ctrl-C.
        self.patience: float | None = None


class Outcome(NamedTuple):
    """How a git command ended."""

    status: int
    output: bytes
    errors: bytes

    @property
    def said(self) -> str:
        """Everything that git and its hooks printed, without git's advice or any credential."""
        from wikitool.page.secrets import redact

        lines = (self.output + self.errors).decode(errors="replace").splitlines()
        kept = [line.rstrip() for line in lines if line.strip() and not line.startswith("hint:")]
        return redact("\n".join(kept[-_MOST_LINES_SAID:]))

    @property
    def was_denied_a_write(self) -> bool:
        errors = self.errors.lower()
        if b"read-only file system" in errors or b"insufficient permission" in errors:
            return True
        is_denied = b"permission denied" in errors or b"operation not permitted" in errors
        return is_denied and b"unable to create" in errors


def attempt(
    git: Location, *arguments: str, stdin: bytes = b"", env: Variables | None = None
) -> Outcome:
    """Run a command that changes something. The caller checks whether it failed."""
    if git.patience and arguments[0] in _REMOTE_COMMANDS:
        process = _start_with_gitpython(git, arguments, env, in_own_session=True)
        return _finish_or_time_out(git, process, git.patience)
    return finished(_start_with_gitpython(git, arguments, env), stdin)


def ask(
    git: Location, *arguments: str, stdin: bytes = b"", env: Variables | None = None
) -> Outcome:
    """Run a query. The caller checks whether it failed."""
    return finished(start_query(git, arguments, env), stdin)


def run(git: Location, *arguments: str, stdin: bytes = b"", env: Variables | None = None) -> bytes:
    """Like `attempt`, but raise on failure and return the output."""
    command = arguments[2] if arguments[0] == "-c" else arguments[0]
    return checked(command, attempt(git, *arguments, stdin=stdin, env=env))


def text(git: Location, *arguments: str, stdin: bytes = b"", env: Variables | None = None) -> str:
    """The output of a query that must succeed."""
    return decoded(checked(arguments[0], ask(git, *arguments, stdin=stdin, env=env)))


def fields(
    git: Location, *arguments: str, stdin: bytes = b"", env: Variables | None = None
) -> list[str]:
    """The NUL-separated output of a query that was given `-z`."""
    return nul_split(text(git, *arguments, stdin=stdin, env=env))


def maybe(git: Location, *arguments: str, stdin: bytes = b"") -> str | None:
    """The output of a query, or None if it fails or git is not installed."""
    try:
        outcome = ask(git, *arguments, stdin=stdin)
    except GitError:
        return None
    return None if outcome.status else decoded(outcome.output)


def checked(command: str, outcome: Outcome) -> bytes:
    if outcome.status == 0:
        return outcome.output
    message = f"git {command} failed: {outcome.said}"
    if outcome.was_denied_a_write:
        raise read_only_error(message)
    hint = "your files are safe; mend what git reports, then run this command again"
    raise GitError("git-failed", message, hint)


def read_only_error(message: str) -> GitError:
    hint = (
        "your files are safe. An agent's sandbox often keeps .git read-only: run this command "
        "outside the sandbox, which `wikitool agent setup CLIENT` arranges. "
        "If there is no sandbox, check who owns .git"
    )
    return GitError("git-failed", message, hint)


def start_query(
    git: Location, arguments: Sequence[str], env: Variables | None = None
) -> "Popen[bytes]":
    """Start git with pipes on all three streams. The caller must wait for it."""
    from subprocess import PIPE, Popen

    command, variables = _command_and_variables(git, arguments, env)
    with _without_hook_variables(git):
        variables = {**os.environ, **variables}
    try:
        return Popen(command, cwd=git.folder, env=variables, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except (FileNotFoundError, PermissionError):
        raise _no_git() from None


def load_gitpython() -> ModuleType:
    try:
        import git
    except ModuleNotFoundError:
        raise
    except ImportError:  # GitPython looks for git while it is being imported.
        raise _no_git() from None
    return git


def _start_with_gitpython(
    git: Location, arguments: Sequence[str], env: Variables | None, in_own_session: bool = False
) -> "Popen[bytes]":
    from subprocess import PIPE

    gitpython = load_gitpython()
    command, variables = _command_and_variables(git, arguments, env)
    try:
        with _without_hook_variables(git):
            started = gitpython.Git(git.folder).execute(
                command,
                istream=PIPE,
                as_process=True,
                env=variables,
                start_new_session=in_own_session,
            )
    except gitpython.GitCommandNotFound:
        raise _no_git() from None
    # GitPython's wrapper would stop the process as soon as it is collected.
    process, started.proc = started.proc, None
    return cast("Popen[bytes]", process)


def _command_and_variables(
    git: Location, arguments: Sequence[str], env: Variables | None
) -> tuple[list[str], dict[str, str]]:
    if not os.access(git.folder, os.X_OK):  # GitPython would run git in the current folder.
        raise GitError("no-folder", f"cannot enter the folder {git.folder}", "check the path")
    program = os.environ.get("GIT_PYTHON_GIT_EXECUTABLE", "git")
    return [program, *arguments], {**_standard_variables(), **git.variables, **(env or {})}


def finished(process: "Popen[bytes]", stdin: bytes = b"") -> Outcome:
    output, errors = process.communicate(stdin)
    return Outcome(process.returncode, output, errors)


def _finish_or_time_out(git: Location, process: "Popen[bytes]", seconds: float) -> Outcome:
    import signal
    from subprocess import TimeoutExpired

    with process:
        try:
            output, errors = process.communicate(b"", seconds)
        except TimeoutExpired:
            if sys.platform == "win32":
                process.terminate()
            else:  # With the ssh or the helper that it has started.
                os.killpg(process.pid, signal.SIGTERM)
            # A fetch follows to see whether a push arrived. It must not double the wait.
            git.patience = seconds / 12
            return Outcome(128, b"", f"the remote gave no answer in {seconds:g} seconds".encode())
    return Outcome(process.returncode, output, errors)


def _no_git() -> GitError:
    return GitError("no-git", "git is not installed", "install git 2.38 or later")


def _standard_variables() -> dict[str, str]:
    variables = dict.fromkeys(_PATHSPEC_VARIABLES, "0")
    # Git's messages must be English, but GitPython's LC_ALL=C would reach the user's hooks too.
    variables |= {"LANGUAGE": "en", "LC_ALL": os.environ.get("LC_ALL", "")}
    # Replacement objects would make what is counted differ from what is pushed.
    variables["GIT_NO_REPLACE_OBJECTS"] = "1"
    if not (sys.stdin and sys.stdin.isatty()):
        variables["GIT_TERMINAL_PROMPT"] = os.environ.get("GIT_TERMINAL_PROMPT", "0")
    return variables


@contextmanager
def _without_hook_variables(git: Location) -> Iterator[None]:
    """Hide a hook's variables for a moment: GitPython always hands git our whole environment."""
    names = () if git.in_hook else _HOOK_VARIABLES
    with _ENVIRONMENT_LOCK:
        hidden = {name: os.environ.pop(name) for name in names if name in os.environ}
        try:
            yield
        finally:
            os.environ.update(hidden)


def literal(prefix: str) -> str:
    """A pathspec for the wiki's folder or a path, from the top of the repository."""
    return f":(top,literal){prefix}" if prefix else ":/"


def nul_joined(paths: Iterable[str]) -> bytes:
    return b"".join(path.encode(errors="surrogateescape") + b"\0" for path in paths)


def nul_split(listed: str | None) -> list[str]:
    return (listed or "").split("\0")[:-1]


def decoded(output: bytes) -> str:
    return output.decode(errors="surrogateescape").removesuffix("\n")
