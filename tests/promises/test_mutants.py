"""Break one line of a guard at a time, and see that a test notices."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import PROJECT

GATE, BUDGET, EVIDENCE = (
    "git_publish/test_gate.py",
    "run_budget/test_budget.py",
    "claims/test_evidence.py",
)
SERVER = "git_publish/test_server.py"
PROPOSALS, CATCHING_UP = "git_publish/test_proposals.py", "git_publish/test_catching_up.py"
MUTANTS = [
    ("git/refs.py", 'f"--exclude={PROPOSALS}*", ', "", PROPOSALS, "no_published_state"),
    ("git/refs.py", '(f"{PROPOSALS}*", but)', "(but,)", PROPOSALS, "no_published_state"),
    (
        "git_publish/gate/checks.py",
        "changeset.authority.settings, ",
        "changeset.candidate.settings, ",
        PROPOSALS,
        "own_secret",
    ),
    (
        "git_publish/proposals/accept.py",
        "if not is_token_of(",
        "if False and is_token_of(",
        PROPOSALS,
        "token_changes",
    ),
    (
        "git_publish/proposals/propose.py",
        "return commit\n",
        "return head\n",
        PROPOSALS,
        "unapproved_commits",
    ),
    ("git_publish/gate/unreviewed.py", ">= self.limit", "> self.limit", CATCHING_UP, "shallow"),
    ("git_publish/gate/past.py", ", prefix) == digest", ", prefix)", CATCHING_UP, "false_approval"),
    (
        "git_publish/gate/seen.py",
        "or is_signed(",
        "or True or is_signed(",
        CATCHING_UP,
        "signed_mark",
    ),
    ("git_publish/gate/assessment.py", ">= self.threshold", "> self.threshold", GATE, "nine_pass"),
    (
        "git_publish/gate/assessment.py",
        ">= self.threshold",
        ">= self.threshold - 1",
        GATE,
        "nine_pass",
    ),
    ("git_publish/gate/assessment.py", " or bool(self.loosenings)", "", GATE, "loosening"),
    (
        "git_publish/gate/assessment.py",
        "changeset.authority.settings\n",
        "candidate.settings\n",
        GATE,
        "published_one",
    ),
    (
        "git_publish/gate/counted.py",
        " and has_marker(tree.read_entry(entry))",
        "",
        GATE,
        "hand_written",
    ),
    (
        "git_publish/gate/assessment.py",
        "return any(approved_from",
        "return False and any(approved_from",
        "git_publish/test_teams.py",
        "voids",
    ),
    (
        "git_publish/gate/assessment.py",
        "authority.name, signature.nonce",
        "authority.name, 'never'",
        SERVER,
        "taken_once",
    ),
    ("git_publish/gate/changes.py", "entry.split()[::2]", "entry.split()[:2]", GATE, "dies_with"),
    (
        "git_publish/gate/changes.py",
        '"wikitool-v1", branch',
        '"wikitool-v1", "main"',
        GATE,
        "the_branch",
    ),
    ("git_publish/gate/changes.py", "len(token) >= TOKEN_DIGITS and ", "", GATE, "part_of_a_token"),
    (
        "run_budget/budget.py",
        "self.calls >= self.ceiling",
        "self.calls > self.ceiling",
        BUDGET,
        "call_61",
    ),
    (
        "run_budget/budget.py",
        "self.calls <= self.band[1]",
        "self.calls < self.band[1]",
        BUDGET,
        "call_61",
    ),
    ("claims/checks/quote_not_found.py", '"not-found"', '"never"', EVIDENCE, "is_checked"),
    (
        "claims/quotations.py",
        'QuoteResult("unchecked", problem',
        'QuoteResult("verified", problem',
        EVIDENCE,
        "never_a_pass",
    ),
]


def test_every_mutant_still_applies():
    """The mutants themselves take minutes, so this is what notices a moved file or line."""
    for file, old, _, tests, name in MUTANTS:
        assert (PROJECT / "wikitool" / file).read_text(encoding="utf-8").count(old) == 1, old
        assert name in (PROJECT / "tests" / tests).read_text(encoding="utf-8"), name


@pytest.mark.long
@pytest.mark.parametrize(
    ("file", "old", "new", "tests", "name"), MUTANTS, ids=[m[-1] for m in MUTANTS]
)
def test_a_broken_guard_fails_a_test(tmp_path, file, old, new, tests, name):
    for part in ("wikitool", "tests", "instructions", "skills"):
        shutil.copytree(PROJECT / part, tmp_path / part)
    shutil.copy(PROJECT / "pyproject.toml", tmp_path)
    source = tmp_path / "wikitool" / file
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace(old, new, 1), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-qx",
        "--long",
        "--tb=line",
        f"tests/{tests}",
        "-k",
        name,
    ]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "1 failed" in run.stdout and "a bug in wikitool" not in run.stdout, run.stdout
