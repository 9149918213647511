import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import Folder, copy_of, git
from hypothesis import HealthCheck, settings

# Housekeeping and flushes to disk would only slow the tests down.
_GIT_CONFIG = """
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
[receive]
autogc = false
[core]
fsync = none
"""

# The same examples on every run. `--hypothesis-profile fuzz` draws many new ones.
_patient = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("seeded", derandomize=True, max_examples=150, **_patient)
settings.register_profile("fuzz", derandomize=False, max_examples=50_000, **_patient)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that take minutes")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "long" in item.keywords and not config.getoption("--long"):
            item.add_marker(pytest.mark.skip(reason="needs --long"))


@pytest.fixture(scope="session", autouse=True)
def sealed_environment(tmp_path_factory):
    """No setting, identity or agent marker of this machine reaches a test."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(_GIT_CONFIG)
    (home / "no-template").mkdir()
    outside = dict(os.environ)
    kept = {
        name: outside[name] for name in ("SYSTEMROOT", "TMPDIR", "PYTHONPATH") if name in outside
    }
    os.environ.clear()
    os.environ.update(
        kept,
        HOME=str(home),
        PATH=os.pathsep.join([str(Path(sys.executable).parent), outside["PATH"]]),
        GIT_CONFIG_NOSYSTEM="1",
        GIT_TEMPLATE_DIR=str(home / "no-template"),
        LANG="C.UTF-8",
    )
    yield outside
    os.environ.clear()
    os.environ.update(outside)


@pytest.fixture(scope="session")
def new_wiki(tmp_path_factory, sealed_environment):
    """Makes a new wiki, pushed to a bare remote beside it."""
    model = tmp_path_factory.mktemp("model")
    git(model, "init", "-q", "--bare", "remote.git")
    Folder(model).run("init", "wiki")
    git(model / "wiki", "remote", "add", "origin", "../remote.git")
    git(model / "wiki", "push", "-q", "-u", "origin", "main")

    def make():
        return Folder(copy_of(model, tmp_path_factory.mktemp("case") / "at").root / "wiki")

    return make


@pytest.fixture
def wiki(new_wiki, request):
    """Removed afterwards, unless the test fails. pytest would remove them all on one core."""
    made, failures = new_wiki(), request.session.testsfailed
    case = made.root.parents[1]
    yield made
    if request.session.testsfailed == failures:
        shutil.rmtree(case, ignore_errors=True)


@pytest.fixture
def folder(tmp_path):
    """An empty folder, outside any repository."""
    return Folder(tmp_path / "notes")


@pytest.fixture(scope="session")
def ssh_key(tmp_path_factory):
    """Gives the key of that name, which is the same in every test."""
    if not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    keys = tmp_path_factory.mktemp("keys")

    def make(name):
        key = keys / name
        if not key.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        return key

    return make


@pytest.fixture
def require_signatures(ssh_key):
    """Publishes a list of approvers in a wiki, and returns the one listed key."""

    def publish(wiki):
        key = ssh_key("owner")
        wiki.write("approvers", f"owner {key.with_suffix('.pub').read_text()}")
        wiki.edit("wikitool.toml", "[gate]\n", '[gate]\napprovers = "approvers"\n')
        wiki.publish()
        return key

    return publish
