"""Work on other cores gives what one core gives, whatever becomes of the workers."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

CACHE = "tools/.wikitool_session/cache"

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="nothing is forked on one core",
)


def python(script, folder=None):
    """In a process of its own, since nothing is forked among the test runner's threads."""
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def with_figures(wiki):
    wiki.source("Census", "The census counted 1,200 otters.")
    for number in range(620):
        count = 1200 if number % 7 else 1300 + number
        body = f"It counted {count} otters ([[source census]]). See [[Page {number * 7 % 650}]]."
        wiki.page(f"Page {number}", body)
    return wiki


@pytest.mark.long
def test_claims_are_judged_as_on_one_core(with_figures):
    wiki = with_figures
    commands = [("lint", "--limit", "0", "--json"), ("status", "--json")]
    forked = [wiki.spawn(*command, "--session", "a", code=None).out for command in commands]
    assert '"figure-not-found":89' in forked[0]
    shutil.rmtree(wiki.root / "tools/.wikitool_session")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(os, "fork")
        assert forked == [wiki.run(*each, "--session", "a", code=None).out for each in commands]


def test_a_call_that_is_interrupted_among_its_workers_leaves_no_half_built_table(with_figures):
    script = """
        from wikitool import Wiki
        from wikitool.claims import judge

        def interrupted(*arguments):
            raise KeyboardInterrupt

        judge.judge = interrupted
        Wiki(".").lint()
    """
    assert "KeyboardInterrupt" in python(script, with_figures.root).stderr
    assert len(with_figures.findings("figure-not-found")) == 89


@pytest.mark.parametrize(
    "fate",
    [
        "pass",
        "work = lambda each: each if os.getpid() == parent else os._exit(1)",
        "os.fork = unittest.mock.Mock(side_effect=BlockingIOError)",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "signal.signal(signal.SIGCHLD, lambda *_: os.wait())",
    ],
)
def test_no_result_is_lost_if_a_worker_dies_or_cannot_start(fate):
    script = f"""
        import os, signal, unittest.mock
        from wikitool.wiki.parallel import map_unordered, meanwhile

        parent, work = os.getpid(), lambda each: each
        {fate}
        assert sorted(map_unordered(work, range(1000))) == list(range(1000))
        with meanwhile(lambda: (work("answer"), os.getpid() == parent)) as answer:
            print(*answer())
    """
    done = python(script)
    assert (done.stdout, done.stderr) == (f"answer {fate != 'pass'}\n", "")
