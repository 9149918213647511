"""An agent is left alone for a month, and its owner catches up in one page."""

import os
import random
import re
import shlex
import subprocess
import sys
import textwrap

import pytest
from audit_readers import fill
from harness import PROJECT

pytestmark = pytest.mark.long

ANIMALS = ["otters", "seals", "herons", "beavers", "pike", "voles", "cranes", "newts"]
HABITS = ["rest in the reeds", "feed at dusk", "avoid the ferry", "winter under the bank"]


class Agent:
    """Ingests a survey each night, and tidies up."""

    def __init__(self, wiki):
        self.wiki = wiki
        self.random = random.Random(16)
        self.lakes = []  # The paths of published pages.

    def ingest(self, night, pages):
        sentences, paths = [], []
        for number in range(pages):
            lake = f"Lake {chr(65 + night % 26)}{chr(97 + night // 26)}{chr(97 + number)}"
            claims = [
                f"{lake} holds {self.random.randrange(100, 900)} {animal}, and they "
                f"{self.random.choice(HABITS)}."
                for animal in self.random.sample(ANIMALS, 3)
            ]
            sentences += claims
            body = [f"## Count {n}\n\n{claim}[^{n}]" for n, claim in enumerate(claims)]
            quoted = (claim.partition(",")[0] for claim in claims)
            notes = [f'[^{n}]: [[Source - Night {night}]] "{q}"' for n, q in enumerate(quoted)]
            paths.append(self.wiki.page(lake, "\n\n".join([*body, "\n".join(notes)])))
        self.wiki.source(f"Night {night}", "\n".join(sentences))
        return paths

    def tidy(self, night, path):
        """One change that alters no claim."""
        wiki, text = self.wiki, self.wiki.read(path)
        if night % 3 == 0:
            wrapped = re.sub(r"(?m)^Lake .*", lambda line: textwrap.fill(line[0], 24), text)
            wiki.write(path, wrapped)
        elif night % 3 == 1:
            wiki.run("mv", path, f"Moved {night}")
        else:
            claim = re.search(r"## Count 2\n\n.*\n\n", text)[0]
            note = re.search(r"\[\^2\]: .*", text)[0]
            wiki.write(path, text.replace(claim, "").replace(note, ""))
            wiki.page(f"Split {night}", f"{claim}{note}".replace("[^2]", "[^1]"))


def plant(wiki, path, kind):
    changes = {
        # The quotation stays true and has no figure, so no check stops these.
        "figure changed": (r"since (\d+)", "since 1871"),
        "claim removed": (r"Lake [^\n]*\[\^1\]\n\n", ""),
        "citation dropped": (r"\.\[\^1\]", "."),
        "doubtful claim": (r"\n\n## Count 1", " It is 77 km long.[^9]\n\n## Count 1"),
    }
    text, count = re.subn(*changes[kind], wiki.read(path), count=1)
    assert count
    wiki.write(path, text)


def test_thirty_nights_block_nothing_and_the_owner_sees_the_five_faults(wiki, monkeypatch):
    wiki.remote.run("git-hook", "install", "pre-receive")
    agent = Agent(wiki)
    lakes = agent.ingest(99, 24)
    wiki.source("Rolls", "The wardens have kept their rolls since 1954.")
    for path in lakes:
        rolls = "Wardens have kept its rolls since 1954.[^9]\n\n## Count 0"
        wiki.edit(path, "## Count 0", rolls)
        wiki.write(path, wiki.read(path) + "[^9]: [[Source - Rolls]]\n")
    wiki.publish_approved()
    owner = wiki.clone("owner")
    owner.run("review", "--mark-seen")
    kinds = ["figure changed", "claim removed", "figure changed", "citation dropped"]
    faults = dict(zip([3, 9, 14, 22, 26], [*kinds, "doubtful claim"], strict=True))
    planted, parked = set(), []
    for night in range(30):
        monkeypatch.setenv("WIKITOOL_SESSION", f"night-{night}")
        wiki.run("sync")
        is_gated = night % 6 == 5
        agent.ingest(night, 9 if is_gated else 2)
        if night in faults:
            plant(wiki, path := lakes.pop(), faults[night])
            planted.add((faults[night], path))
        elif night % 4:
            agent.tidy(night, lakes.pop())
        if is_gated:
            parked.append(wiki.propose())
        else:
            assert wiki.publish("--propose")["pushed"]
        assert wiki.git("status", "--porcelain") == ""
    monkeypatch.delenv("WIKITOOL_SESSION")

    listed = owner.json("proposal", "list")["proposals"]
    assert {(p["id"], p["token"]) for p in listed} == {(p["id"], p["token"]) for p in parked}
    owner.run("proposal", "reject", parked[0]["id"], "--reason", "Not these lakes")
    owner.accept(parked[1], "--without", "Lake Laa")
    for proposal in parked[2:]:
        owner.accept(proposal)
    review = owner.json("review", "--since", "seen")
    assert (review["publishes"], review["approved"], review["proposals"]) == (29, 4, [])
    first = {(each["kind"], each["path"]) for each in review["attention"][:10]}
    assert planted <= first
    assert {each["path"] for each in review["attention"]} == {path for _, path in planted}
    wiki.run("sync")
    assert "Not these lakes" in wiki.run("status").out


def run_nightly(wiki, agent, judge=""):
    manual = (PROJECT / "docs/unattended.md").read_text(encoding="utf-8")
    recipe = wiki.write("../nightly", re.search(r"(?s)```sh\n(#!/bin/sh\n.*?)```", manual)[1])
    command, environment = ["sh", recipe, "sh", "-c", agent], {**os.environ, "JUDGE": judge}
    return subprocess.run(command, cwd=wiki.root, env=environment).returncode


def test_a_night_refreshes_and_audits_and_the_next_does_not_repeat_what_was_declined(wiki):
    prices = wiki.write("../prices.txt", "A ticket costs 20 euros.\n")
    wiki.run("ingest", prices, "--title", "Prices")
    wiki.page(
        "Ticket", 'A ticket costs 20 euros.[^1]\n\n[^1]: [[Source - Prices]] "costs 20 euros"'
    )
    fill(wiki, 3)
    wiki.publish()
    prices.write_text("A ticket costs 35 euros.\n")
    declines = (
        "wikitool todo --kind outdated >../seen; "
        "id=$(sed -n 's/^1. .\\([0-9a-f]*\\).*/\\1/p' ../seen); "
        '[ -z "$id" ] || wikitool todo --decline "$id" --reason "The owner sets prices."'
    )
    assert run_nightly(wiki, "false") == 1  # Its refresh is set aside, and done again.
    assert run_nightly(wiki, declines) == 0
    assert "kb/concepts/Ticket.md" in wiki.read("../seen")
    assert run_nightly(wiki, declines, "false") == 7
    assert wiki.read("../seen").startswith("nothing to do")
    judge = shlex.join([sys.executable, str(PROJECT / "tests/audit_judge.py"), "..", "honest"])
    assert run_nightly(wiki, declines, judge) == 6
    assert wiki.clone("owner").json("claims")["counts"]["confirmed"] == 9


def test_the_nightly_recipe_reports_what_happened_and_no_night_blocks_the_next(wiki):
    wiki.edit("wikitool.toml", "ceiling = 60", "ceiling = 6")
    wiki.publish()

    def night(script):
        return run_nightly(wiki, f"mkdir -p kb/concepts; {script}")

    def writes(name, count=1):
        text = r"---\ntype: concept\ntitle: %s\n---\n"
        write = f"printf -- '{text}' {name}$n >kb/concepts/{name}$n.md"
        return f"for n in $(seq {count}); do {write}; done"

    publishes = "wikitool publish --propose -m Night; true"
    assert night(f"{writes('Large', 10)}; mkdir -p work; date >work/plan.md; {publishes}") == 3
    assert wiki.remote.git("ls-tree", "main", "work/plan.md")
    assert night(writes("Unfinished")) == 1
    assert night("wikitool status;" * 6) == 4
    hook = wiki.remote.hook("pre-receive", "exit 1")
    assert night(f"{writes('Delayed')}; {publishes}") == 5
    hook.unlink()
    assert night(f"{writes('Small')}; {publishes}") == 0
    assert night("true") == 6
    names = wiki.remote.git("ls-tree", "-r", "--name-only", "main", "kb/concepts").split()
    assert names == [f"kb/concepts/{name}.md" for name in ("Delayed1", "INDEX", "Small1")]
    assert "Unfinished1" in wiki.git("stash", "show", "--include-untracked", "--name-only")
