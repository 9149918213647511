"""`fixtures/format-1` was written by the first release. Never edit or regenerate it."""

import pytest
from harness import PROJECT, copy_of


@pytest.fixture
def frozen(tmp_path):
    wiki = copy_of(PROJECT / "tests/fixtures/format-1", tmp_path / "wiki")
    (wiki.root / "tools").mkdir()
    (wiki.root / "state").rename(wiki.root / "tools/.wikitool_session")
    wiki.git("init", "-q")
    wiki.run("budget", "status")  # Makes the state folder ignore itself.
    wiki.commit()
    return wiki


def test_its_pages_sources_and_generated_files_open_unchanged(frozen):
    report = frozen.json("lint")
    assert (
        report["pages"] == 5
        and set(report["counts"]) <= {"stale-page"}
        and "warnings" not in report
    )
    assert frozen.json("status")["verified"] == 5
    frozen.run("index", "rebuild", "--check")


def test_its_log_keeps_its_lines(frozen):
    old = frozen.read("kb/log.md").splitlines()
    frozen.run("touch", "Sparse Routing", "--set", "status=stable")
    frozen.publish()
    assert set(old) < set(frozen.read("kb/log.md").splitlines())


def test_its_budget_keeps_its_counts(frozen):
    status = frozen.json("budget", "status", "--session", "first")
    assert (status["calls"], status["band"], status["ceiling"]) == (3, [5, 15], 65)
