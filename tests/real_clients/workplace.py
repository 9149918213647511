"""A wiki, its remote and a home folder, in which a real client holds conversations."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import pytest
from harness import PROJECT, Folder, git

from wikitool.agents.transcripts import read_transcripts
from wikitool.run_budget.call_log import CallLog

# Sandboxes treat /tmp specially: Codex may write there, and Gemini CLI hides it.
SCRATCH = "/var/tmp"

_TRANSCRIPTS = {
    "claude": ".claude/projects",
    "codex": ".codex/sessions",
    "gemini": ".gemini/tmp",
    "opencode": ".local/share/opencode",
}
_PROGRAMS = ("node", "unshare", "ip", "bwrap", "socat")
_LONGEST_SECONDS = 300
# Codex leaves daemons behind. In a process namespace they end with the conversation.
_NAMESPACES = [
    "unshare",
    *(["--map-root-user"] if hasattr(os, "geteuid") and os.geteuid() else []),
    *("--net", "--pid", "--fork", "--kill-child", "--mount-proc"),
]


def installed_clients(environment):
    """The folder that tools/install-clients fills. A client on the PATH is somebody's own."""
    return Path(environment.get("WIKITOOL_TEST_CLIENTS", PROJECT / ".venv/clients"))


def what_is_missing(client, clients):
    """Why this machine cannot run a client, or None."""
    if not (clients / client / "node_modules/.bin" / client).exists():
        return f"needs {client}: run tools/install-clients"
    if absent := [program for program in _PROGRAMS if not shutil.which(program)]:
        return f"needs {', '.join(absent)}"
    in_sandbox = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if subprocess.run([*_NAMESPACES, *in_sandbox], capture_output=True).returncode:
        return "needs the right to make namespaces"
    return None


@contextmanager
def scratch_workplace(client, environment):
    """Skips the test if this machine cannot run the client."""
    clients = installed_clients(environment)
    if missing := what_is_missing(client, clients):
        pytest.skip(missing)
    with tempfile.TemporaryDirectory(prefix="wikitool-test-", dir=SCRATCH) as root:
        yield Workplace(Path(root), client, clients)


class Workplace:
    def __init__(self, root, client, clients):
        self.client = client
        self.home = root / "home"
        self.remote = root / "remote.git"
        self._root = root
        self._path = os.pathsep.join(
            [str(clients / client / "node_modules/.bin"), os.environ["PATH"]]
        )
        self.home.mkdir()
        shutil.copy(Path.home() / ".gitconfig", self.home)
        (self.home / ".profile").write_text(f"PATH='{self._path}'\n")  # A login shell resets it.
        git(root, "init", "-q", "--bare", self.remote)
        Folder(root).run("init", "wiki")
        self.wiki = Folder(root / "wiki")
        self.wiki.git("remote", "add", "origin", self.remote)

    def set_up(self, *options):
        """Set the client up, publish all there is, and forget the calls made so far."""
        self.wiki.run("agent", "setup", self.client, *options)
        self.wiki.run("index", "rebuild")
        self.wiki.commit("Set up")
        self.wiki.git("push", "-q", "-u", "origin", "main")
        shutil.rmtree(self.wiki.root / "tools/.wikitool_session")

    def write_at_home(self, path, text):
        Folder(self.home).write(path, text)

    def converse(self, *steps, **options):
        """Fill in the steps' questions and answers. Returns the model's first request."""
        return self._in_namespaces("conversation", steps, options=options)["first_request"]

    def judge(self, command, *steps):
        """Run `audit --judge COMMAND`. Returns its result and all requests to the model."""
        record = self._in_namespaces("judging", steps, command=command)
        return record["result"], record["requests"]

    def _in_namespaces(self, module, steps, **plan):
        file, log = self._root / "conversation.json", self._root / "client.log"
        plan |= {"client": self.client, "steps": list(map(asdict, steps))}
        file.write_text(json.dumps(plan))
        environment = {
            "PATH": self._path,
            "HOME": str(self.home),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join([str(PROJECT), str(PROJECT / "tests")]),
        }
        with log.open("wb") as output:
            try:
                subprocess.run(
                    [*_NAMESPACES, sys.executable, "-m", f"real_clients.{module}", file],
                    cwd=self.wiki.root,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    timeout=_LONGEST_SECONDS,
                    check=True,
                )
            finally:
                print(log.read_text(errors="replace")[-3000:])
        record = json.loads(file.read_text())
        for step, done in zip(steps, record["steps"], strict=True):
            step.questions, step.answer = done["questions"], done["answer"]
            print(f"{step.arguments!s:.100}\n  asked {step.questions}\n  told {step.answer!r:.600}")
        return record

    def last_published(self):
        return git(self.remote, "log", "-1", "--format=%s")

    def counted_calls(self):
        """The commands in the budget's log, by whose they were."""
        calls = {}
        for event in CallLog(self.wiki.root / "tools/.wikitool_session").events():
            if event["event"] == "call":
                calls.setdefault(event["caller"], []).append(event["command"])
        return calls

    def transcribed_calls(self):
        """The commands in the client's own transcripts, by conversation."""
        read = read_transcripts([self.home / _TRANSCRIPTS[self.client]])
        assert (read.damaged, read.uncertain, read.skipped) == (0, [], [])
        return {
            conversation: [call.command for call in calls]
            for conversation, calls in read.conversations.items()
        }
