import subprocess
import sys

import pytest
from harness import finish

from wikitool import Wiki, WikiError

HOLD_LOCK = """
import sys, wikitool
with wikitool.Wiki(".").lock():
    print("held", flush=True)
    sys.stdin.read()
"""


def test_an_edit_between_the_read_and_the_write_is_noticed_and_kept(wiki):
    otter, dam = wiki.page("Otter"), wiki.page("Dam")
    with Wiki(wiki.root).writing() as plan:
        for path in (dam, otter):
            plan.write(path, plan.read(path) + b"Ours.")
        wiki.write(otter, "Theirs.")
        with pytest.raises(WikiError, match="changed while"):
            plan.commit("test")
    assert wiki.read(otter) == "Theirs." and "Ours." not in wiki.read(dam)


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_slow_lock_holder_keeps_the_lock_and_a_killed_one_releases_it(wiki, is_killed):
    path = wiki.page("Otter")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK], cwd=wiki.root, **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        waiting = wiki.start("touch", "Otter", "--session", "s")
        # Its call is counted and others can read, while it waits to write.
        while wiki.json("budget", "status", "--session", "s")["calls"] == 0:
            pass
        wiki.run("lint")
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(0.5)
        assert "updated" not in wiki.read(path)
        holder.kill() if is_killed else holder.stdin.close()
        finish(waiting)
    assert "updated" in wiki.read(path)
