"""What agents' sandboxes do to a clone, imitated with mounts in a namespace of the test's own."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import Ran

NAMESPACE = ["unshare", "--map-root-user", "--mount"]
NO_TEMPORARY_FOLDER = (
    'for each in /tmp /var/tmp /usr/tmp /dev/shm "$TMPDIR" "$PWD"; do lock "$each"; done'
)


@pytest.fixture
def sandboxed(wiki):
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"]).returncode:
        pytest.skip("needs a mount namespace")

    def run(mounts, *arguments):
        lock = 'lock() { [ ! -d "$1" ] || mount --bind -o ro "$1" "$1"; }'
        script = f'set -e; {lock}; {mounts}; cd "$PWD"; exec "$@"'
        command = [*NAMESPACE, "sh", "-c", script, "sh", sys.executable, "-m", "wikitool"]
        ran = subprocess.run([*command, *arguments], cwd=wiki.root, capture_output=True, text=True)
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    return run


def test_a_sandboxs_placeholders_are_not_published(wiki, sandboxed):
    wiki.write(".bashrc", "")
    wiki.page("Otter")
    mounts = "mount --bind /dev/null .bashrc; mount --bind /dev/null AGENTS.md"
    status = json.loads(sandboxed(mounts, "--json", "status").out)
    assert status["gate"]["counted"] == ["kb/concepts/Otter.md"]
    assert sandboxed(mounts, "publish", "-m", "Add the otter").code == 0
    published = wiki.remote.git("ls-tree", "--name-only", "main").split("\n")
    assert "AGENTS.md" in published and ".bashrc" not in published


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_in_a_files_place_is_neither_a_change_nor_a_failure(wiki):
    (wiki.root / "AGENTS.md").unlink()
    os.mkfifo(wiki.root / "AGENTS.md")
    wiki.page("Otter")
    assert wiki.publish()["gate"]["counted"] == ["kb/concepts/Otter.md"]


@pytest.mark.parametrize("command", [["publish", "-m", "x"], ["sync"]])
def test_the_hint_for_a_read_only_git_folder_names_the_sandbox(wiki, sandboxed, command):
    wiki.page("Otter")
    before = wiki.contents()
    refused = sandboxed("lock .git", *command)
    assert refused.code == 5 and "outside the sandbox" in refused.err
    assert wiki.contents() == before


@pytest.mark.parametrize("part", ["objects", "refs"])
def test_so_does_the_hint_when_only_git_finds_out(wiki, sandboxed, part):
    wiki.page("Otter")
    refused = sandboxed(f"lock .git/{part}", "publish", "-m", "x")
    assert refused.code == 5 and "outside the sandbox" in refused.err


def test_status_of_a_clean_wiki_needs_to_write_nowhere(wiki, sandboxed):
    shutil.rmtree(wiki.root / "tools")
    ran = sandboxed(NO_TEMPORARY_FOLDER, "status")
    assert ran.code == 0 and "nothing unpublished" in ran.out and "estimate" not in ran.err


def test_with_nowhere_to_write_status_estimates_and_search_still_answers(wiki, sandboxed):
    wiki.page("Dam")
    wiki.publish("--no-push")
    wiki.page("Otter")
    wiki.write("work/plan.md", "Later.")
    status = json.loads(sandboxed(NO_TEMPORARY_FOLDER, "--json", "status").out)
    assert status["gate"]["counted"] == ["kb/concepts/Dam.md", "kb/concepts/Otter.md"]
    assert (status["gate"]["work"], status["unpushed"]) == (1, 1)
    assert "estimate" in status["warnings"][-1]
    found = sandboxed(NO_TEMPORARY_FOLDER, "search", "otter")
    assert found.code == 0 and "Otter" in found.out and "not counted" in found.err
    review = sandboxed(NO_TEMPORARY_FOLDER, "review")
    assert review.code == 5 and "TMPDIR" in review.err


def test_a_temporary_folder_inside_the_wiki_is_not_published(wiki):
    wiki.page("Otter")
    env = os.environ | {"TMPDIR": str(wiki.root)}
    published = json.loads(wiki.spawn("--json", "publish", "-m", "x", env=env).out)
    assert published["gate"]["counted"] == ["kb/concepts/Otter.md"]
