"""The scripts in ../shared/cases/marks. Each exits 0 if a mark says only what was checked."""

import subprocess

import pytest
from harness import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.long]


@pytest.mark.parametrize("script", sorted(SHARED.glob("cases/marks/*.sh")), ids=lambda s: s.stem)
def test_a_mark_says_only_what_was_checked(script):
    ran = subprocess.run(["bash", script], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
