"""Drive the real command line against real repositories."""

import contextlib
import io
import json
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

from wikitool.commands.cli.main import run

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared"
REAL_WIKIS = ("steuerrecht-de", "21ideas-en-ru", "wang-zh")
ZEROS = "0" * 40

needs_shared = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="needs ../shared/data")


def slow_property(examples):
    """Each example runs many commands, so there are few, and a failure is not shrunk."""
    return settings(
        max_examples=examples,
        phases=[Phase.generate],
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


def page(title, body="Text.", **fields):
    header = {"type": "concept", "title": title, "description": f"About {title}.", **fields}
    return (
        "---\n" + "".join(f"{key}: {value}\n" for key, value in header.items()) + f"---\n{body}\n"
    )


def git(folder, *arguments, check=True):
    done = subprocess.run(
        ["git", "-C", folder, *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    assert not check or done.returncode == 0, done.stderr
    return done.stdout.strip() if check else Ran(done.returncode, done.stdout, done.stderr)


def fake_key(letter="a"):
    """Assembled here, so that no committed file looks like it holds a secret."""
    return "gh" + "p_" + (letter + "B3dE5fG7hJ9kL2mN4pQ6rS8tU1vW0xYz") + "Qw9"


class Folder:
    """A wiki, or a folder that may become one."""

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, stdin="", code=0):
        """Run a command in this process, which is quicker; `spawn` makes a new one."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        streams = [
            io.TextIOWrapper(io.BytesIO(each), encoding="utf-8") for each in (data, b"", b"")
        ]
        saved = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = streams
        try:
            with contextlib.chdir(self.root):
                status = run(list(map(str, arguments)))
        finally:
            sys.stdin, sys.stdout, sys.stderr = saved
        for stream in streams[1:]:
            stream.flush()
        return _checked(Ran(status, *(s.buffer.getvalue().decode() for s in streams[1:])), code)

    def json(self, *arguments, **options):
        ran = self.run("--json", *arguments, **options)
        data = json.loads(ran.out)
        assert (data["ok"], "error" in data, ran.err) == (ran.code == 0, ran.code != 0, "")
        return data

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "wikitool", *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.root, encoding="utf-8", **pipes | options)

    def spawn(self, *arguments, code=0, **options):
        return finish(self.start(*arguments, **options), code)

    def git(self, *arguments, **options):
        return git(self.root, *arguments, **options)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def has(self, path):
        return (self.root / path).exists()

    def page(self, title, body="Text.", folder="concepts", **fields):
        path = f"kb/{folder}/{title}.md"
        self.write(path, page(title, body, **fields))
        return path

    def pages(self, count, name="Page", **options):
        return [self.page(f"{name} {number}", **options) for number in range(count)]

    def source(self, title, text, *options):
        return self.json("ingest", "-", "--title", title, *options, stdin=text)["sources"][0]

    def apply(self, *edits, code=0):
        return self.json("apply", "-", stdin=json.dumps(edits), code=code)

    def findings(self, rule, *options):
        return [
            f
            for f in self.json("lint", "--limit", "0", *options, code=None)["findings"]
            if f["rule"] == rule
        ]

    def publish(self, *options, code=0):
        return self.json("publish", "-m", "Update", *options, code=code)

    def publish_approved(self):
        return self.publish("--confirm", self.publish(code=3)["gate"]["token"])

    def propose(self):
        return self.publish("--propose", code=3)["proposal"]

    def accept(self, proposal, *options, code=0):
        confirm = ("--confirm", proposal["token"])
        return self.json("proposal", "accept", proposal["id"], *confirm, *options, code=code)

    def follow(self, command):
        """Run a command that wikitool printed."""
        return self.json(*shlex.split(command)[1:])

    def commit(self, message="By hand"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def hook(self, name, script):
        place = "hooks" if self.root.suffix == ".git" else ".git/hooks"
        file = self.write(f"{place}/{name}", f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        return file

    def contents(self):
        """Every file but git's and wikitool's own state."""
        paths = ((file, file.relative_to(self.root).as_posix()) for file in self.root.rglob("*"))
        own = (".git/", "tools/.wikitool_session/")
        return {
            path: file.read_bytes()
            for file, path in paths
            if file.is_file() and not path.startswith(own)
        }

    @property
    def remote(self):
        return Folder(self.root.parent / "remote.git")

    def clone(self, name, *options):
        git(self.root.parent, "clone", "-q", *options, self.remote.root.as_uri(), name)
        return Folder(self.root.parent / name)


def finish(process, code=0):
    out, err = process.communicate(timeout=300)
    return _checked(Ran(process.returncode, out, err), code)


def _checked(ran, code):
    assert ran.code != 70 and "Traceback" not in ran.err, ran.text
    assert code is None or ran.code == code, ran.text
    return ran


def copy_of(original, root):
    """A writable copy, whatever the original's permissions."""
    shutil.copytree(original, root, copy_function=shutil.copyfile, symlinks=True)
    for folder in [root, *filter(Path.is_dir, root.rglob("*"))]:
        folder.chmod(0o755)
    return Folder(root)


def last_release(folder):
    """Unpack commit c72dff2 here, so that a Python with this folder on its path runs it."""
    command = ["git", "-C", PROJECT, "archive", "c72dff2", "wikitool", "instructions", "skills"]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("needs the project's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def real_wiki(name, root):
    wiki = copy_of(SHARED / "data" / "wikis" / name, root)
    wiki.git("init", "-q")
    wiki.commit("Years of notes")
    return wiki
