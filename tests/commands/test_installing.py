"""These reach a package index, as a user's install does."""

import os
import subprocess
import sys

import pytest
from harness import PROJECT, Folder, git

pytestmark = pytest.mark.long


@pytest.fixture
def clone(tmp_path):
    """The work tree's files, committed to a repository of their own."""
    copy = Folder(tmp_path / "clone")
    for path in git(PROJECT, "ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1]:
        if (PROJECT / path).exists():
            copy.write(path, (PROJECT / path).read_bytes()).chmod((PROJECT / path).stat().st_mode)
    copy.git("init", "-q")
    copy.commit()
    return copy.root


def run(command, env, **options):
    done = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_install_runs_the_loop_outside_the_checkout(
    clone, folder, tmp_path, sealed_environment, how
):
    package = f"git+{clone.as_uri()}"
    if how == "wheel":  # By way of the source distribution.
        run([sys.executable, "-m", "build", "-o", tmp_path, clone], sealed_environment)
        (package,) = tmp_path.glob("*.whl")
    run([sys.executable, "-m", "venv", tmp_path / "venv"], sealed_environment)
    run([tmp_path / "venv/bin/pip", "install", "-q", package], sealed_environment)
    clone.rename(tmp_path / "gone")
    loop = (
        "wikitool init && echo Otters. | wikitool ingest - && wikitool search otters --raw && "
        "wikitool review --html ../review.html && wikitool publish -m First"
    )
    env = os.environ | {"PATH": f"{tmp_path / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"}
    assert "2 counted" in run(["sh", "-c", loop], env, cwd=folder.root)
    assert folder.read("skills/wiki-ingest/SKILL.md").startswith(
        (PROJECT / "skills/wiki-ingest/SKILL.md").read_text(encoding="utf-8")
    )


def test_the_demo_runs_in_a_fresh_clone_without_a_git_identity(clone, folder, sealed_environment):
    env = sealed_environment | {"GIT_CONFIG_GLOBAL": os.devnull, "TMPDIR": str(folder.root)}
    for files in ([], [clone / "README.md"]):
        output = run([clone / "tools/demo", *files], env)
        assert (
            output.count("\npublished ") == (2 if files else 4)
            and ("contradicted: Tokens" in output and "corrected-claim" in output) != bool(files)
            and "Gate stops at 10" in output
            and "The wiki is in" in output
            and output.rstrip().endswith("serve --open")
        )
    assert git(clone, "status", "--porcelain") == ""
