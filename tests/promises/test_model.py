"""Two clones do whatever comes to mind, and the promises must hold throughout."""

import itertools

import pytest
from harness import slow_property
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

CLONES = st.sampled_from([0, 1])
UNREVIEWED = 12
CHOICES = st.integers(0, 50)
GENERATED = ("INDEX.md", "kb/index.md", "kb/log.md", "kb/provenance.md")


class TwoClones(RuleBasedStateMachine):
    def __init__(self, new_wiki, require_signatures=None):
        """With `require_signatures`, the server has its hook and limits unreviewed files too."""
        super().__init__()
        first = new_wiki()
        first.page("Start")
        self.key = []
        if require_signatures:
            first.edit("wikitool.toml", "[gate]\n", f"[gate]\nunreviewed = {UNREVIEWED}\n")
            self.key = ["--key", require_signatures(first)]
            first.remote.run("git-hook", "install", "pre-receive")
        first.publish()
        self.clones = [first, first.clone("second")]
        self.remote = first.remote
        self.tip = self.remote.git("rev-parse", "main")
        self.numbers = itertools.count()
        self.sources = {}
        self.acknowledged = [set(), set()]  # The marks that each clone's edits wrote.
        self.last_edit = [set(), set()]
        self.published = set()
        self.parked = set()  # The marks that went into a proposal.
        self.unread = set()  # New pages that were published with nobody looking.
        if self.key:  # This variant has few examples, so each starts with something to decide.
            self.propose(0, is_large=True)

    def run(self, who, *arguments, **options):
        return self.clones[who].json(*arguments, "--session", next(self.numbers), **options)

    def mark(self):
        return f"mark{next(self.numbers)}x"

    def pick(self, who, choice):
        pages = sorted(self.clones[who].root.glob("kb/concepts/[!I]*.md"))
        return pages[choice % len(pages)]

    def acknowledge(self, who, *marks):
        self.acknowledged[who].update(marks)
        self.last_edit[who] = set(marks)

    @rule(who=CLONES)
    def ingest(self, who):
        mark = self.mark()
        self.sources[
            self.run(who, "ingest", "-", "--title", mark, stdin=mark)["sources"][0]["raw"]
        ] = mark
        self.acknowledge(who, mark)

    @rule(who=CLONES, count=st.sampled_from([1, 5, 10]))
    def create(self, who, count):
        marks = [self.mark() for _ in range(count)]
        edits = [f"- {{create: P{mark[4:]}, type: concept, body: {mark}}}" for mark in marks]
        self.run(who, "apply", "-", stdin="\n".join(edits))
        self.acknowledge(who, *marks)

    @rule(who=CLONES, choice=CHOICES, other=CHOICES)
    def edit(self, who, choice, other):
        mark, page, linked = self.mark(), self.pick(who, choice).stem, self.pick(who, other).stem
        self.run(who, "apply", "-", stdin=f'- {{append: {page}, body: "{mark} [[{linked}]]"}}')
        self.acknowledge(who, mark)

    @rule(who=CLONES, choice=CHOICES)
    def edit_outside(self, who, choice):
        mark, file = self.mark(), self.pick(who, choice)
        file.write_text(f"{file.read_text()}{mark}\n")
        self.acknowledged[who].add(mark)

    @rule(who=CLONES, choice=CHOICES)
    def move(self, who, choice):
        self.run(who, "mv", self.pick(who, choice).stem, f"Moved {next(self.numbers)}")
        self.acknowledge(who)

    @rule(who=CLONES)
    def undo(self, who):
        if self.last_edit[who] and self.run(who, "undo", code=None)["ok"]:
            self.acknowledged[who] -= self.last_edit[who]
            self.published -= self.last_edit[who]
            self.acknowledged[1 - who] -= self.last_edit[who]
            self.last_edit[who] = set()

    @rule(who=CLONES, choice=CHOICES)
    def tamper_with_a_source(self, who, choice):
        for file in sorted(self.clones[who].root.glob("raw/*"))[choice % 2 :][:1]:
            file.write_text("Edited.")
            assert not self.run(who, "publish", "-m", "x", code=None)["pushed"]
            self.run(who, "sources", "restore", f"raw/{file.name}")
            self.acknowledge(who)

    @rule(who=CLONES)
    def sync(self, who):
        self.run(who, "sync", code=None)

    @rule(who=CLONES, approves=st.booleans(), pushes=st.sampled_from([True, True, False]))
    def publish(self, who, approves, pushes):
        command = ["publish", "-m", "Update", *["--no-push"] * (not pushes)]
        result = self.run(who, *command, code=None)
        if approves and result.get("error", {}).get("code") == "approval-needed":
            if self.key:
                self.run(who, "approve", result["gate"]["token"], *self.key)
            result = self.run(who, *command, "--confirm", result["gate"]["token"], code=None)
        if result["pushed"]:
            self.published |= self.acknowledged[who]
            self.run(who, "index", "rebuild", "--check")

    @rule(who=CLONES, is_large=st.booleans())
    def propose(self, who, is_large):
        if is_large:
            self.create(who, 10)
        result = self.run(who, "publish", "-m", "Update", "--propose", code=None)
        if result["pushed"]:
            self.published |= self.acknowledged[who]
        if result["proposal"]:
            gone = self.acknowledged[who] - self.marks_on_disk(who)
            self.parked |= gone
            self.acknowledged[who] -= gone
            self.last_edit[who] = set()
            assert self.run(who, "status")["gate"]["counted"] == []

    @precondition(lambda self: self.parked)
    @rule(who=CLONES, choice=CHOICES, verdict=st.sampled_from(["all", "part", "reject"]))
    def decide(self, who, choice, verdict):
        for proposal in self.run(who, "proposal", "list")["proposals"][:1]:
            name, token, counted = (proposal[key] for key in ("id", "token", "counted"))
            if verdict == "reject" or not counted:
                self.run(who, "proposal", "reject", name, "--reason", "No")
                return
            without = ["--without", counted[choice % len(counted)]] if verdict == "part" else []
            accept = ["proposal", "accept", name, "--confirm", token, *without]
            if self.key:
                assert not self.run(who, *accept, code=None)["pushed"]
                self.run(who, "approve", token, "--proposal", name, *without, *self.key, code=None)
            if self.run(who, *accept, code=None)["pushed"] and without:
                shipped = self.remote.git("show", "--format=", "--name-only", "main")
                assert without[1] not in shipped.splitlines()

    @rule(who=CLONES)
    def mark_seen(self, who):
        seen = self.run(who, "review", "--mark-seen", *self.key)["seen"]
        self.unread -= set(self.remote.git("ls-tree", "-r", "--name-only", seen).splitlines())

    def marks_on_disk(self, who):
        return set(b" ".join(self.clones[who].contents().values()).decode().split())

    @invariant()
    def what_was_parked_stays_on_a_ref(self):
        if self.parked:
            commits = self.remote.git("rev-list", "--all").split()
            held = self.remote.git("grep", "-h", "mark", *commits, "--", "kb", "raw")
            assert self.parked <= set(held.split())

    @invariant()
    def the_remote_gains_no_unapproved_mass_update_and_no_source_changes(self):
        old, self.tip = self.tip, self.remote.git("rev-parse", "main")
        if old == self.tip:
            return
        approval = self.remote.git("rev-list", "-1", "--grep=^Wikitool-Approval", f"{old}..main")
        changed = self.remote.git("diff", "--name-only", "-M", approval or old, "main").splitlines()
        is_merged = self.remote.git("rev-list", "--merges", f"{old}..main")
        assert (approval and is_merged) or len(
            [p for p in changed if not p.endswith(GENERATED) and not p.startswith("work/")]
        ) < 10
        assert not self.remote.git(
            "diff", "--name-only", "--diff-filter=M", old, "main", "--", "raw"
        )
        assert self.published <= set(
            self.remote.git("grep", "-h", "mark", "main", check=False).out.split()
        )
        self.remote.run("verify", old, self.tip)
        if self.key and not approval:
            added = self.remote.git("diff", "--name-only", "-M", "--diff-filter=A", old, "main")
            pages = {path for path in added.splitlines() if path.startswith("kb/concepts/P")}
            self.unread |= pages
            assert not pages or len(self.unread) < UNREVIEWED

    @invariant()
    def no_acknowledged_edit_is_lost(self):
        for clone, marks in zip(self.clones, self.acknowledged, strict=True):
            contents = clone.contents()
            assert marks <= set(b" ".join(contents.values()).decode().split())
            assert all(
                contents.get(raw, mark.encode()) == mark.encode()
                for raw, mark in self.sources.items()
            )


@pytest.mark.parametrize("examples", [2, pytest.param(40, marks=pytest.mark.long)])
def test_the_promises_hold_whatever_two_clones_do(new_wiki, examples):
    run_state_machine_as_test(
        lambda: TwoClones(new_wiki),
        settings=settings(slow_property(examples), stateful_step_count=30),
    )


@pytest.mark.long
def test_they_hold_with_signatures_and_the_server_hook(new_wiki, require_signatures):
    run_state_machine_as_test(
        lambda: TwoClones(new_wiki, require_signatures),
        settings=settings(slow_property(4), stateful_step_count=25),
    )
