"""A check of claims takes one new file, and every reader then knows of it."""

import json
import os
import shutil
import subprocess
import sys

from harness import PROJECT

GUIDE = (PROJECT / "docs/extending.md").read_text(encoding="utf-8")
# The guide's own example, as an error so that it also stops a publish.
CHECK = GUIDE.split("```python\n")[1].split("```")[0].replace('"warning"', '"error"')


def test_a_check_is_one_file(wiki, tmp_path):
    shutil.copytree(PROJECT / "wikitool", tmp_path / "wikitool")
    (tmp_path / "wikitool/claims/checks/sweeping_claim.py").write_text(CHECK)
    wiki.source("Notes", "Otters often swim.")
    wiki.page("Otter", "Otters always swim ([[Source - Notes]]).")

    def text(*arguments):
        command = [sys.executable, "-P", "-m", "wikitool", *arguments]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, cwd=wiki.root, env=env, capture_output=True).stdout.decode()

    def run(*arguments):
        return json.loads(text("--json", *arguments))

    (finding,) = run("lint", "--rule", "sweeping-claim")["findings"]
    assert (finding["message"], finding["action"]) == ('the claim says "always"', "say how often")
    assert run("status")["claims"]["doubtful"] == 1
    assert run("claims", "Otter")["claims"][0]["doubts"][0]["kind"] == "sweeping-claim"
    assert "doubtful claim" in [each["kind"] for each in run("review")["attention"]]
    assert all(finding["message"] in text(reader) for reader in ("claims", "review"))
    assert run("publish", "-m", "Otters")["error"]["code"] == "lint-failed"
