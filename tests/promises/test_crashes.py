"""Kill each writing command at every write step, and fail each write as a full disk would."""

import errno
import itertools
import os
import signal
import sys

import pytest
from harness import Folder, copy_of

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

NEEDS_SPACE = ("open", "os.mkdir", "fsync")
CHANGES_FILES = (*NEEDS_SPACE, "os.rename", "os.remove", "os.rmdir", "os.chmod")
GIT_WRITES = {"init", "commit", "push", "fetch", "update-ref", "update-index", "reset", "-u", "-D"}
FINISHED, FAILED_A_WRITE = 100, 101
LONG = pytest.mark.long

COMMANDS = [
    pytest.param(["new", "Fish", "--type", "entity"], id="new Fish"),
    *(
        pytest.param(command, id=" ".join(command[:2]), marks=LONG)
        for command in [
            ["ingest", "../new.txt"],
            ["mv", "Otter", "kb/new/Lutra.md"],
            ["touch", "Otter", "Dam", "--add", "tags=a"],
            ["apply", "../edits.yaml"],
            ["merge", "Otter", "Dam"],
            ["rm", "Lonely"],
            ["undo"],
            ["lint", "--fix"],
            ["index", "rebuild", "--adopt"],
            ["sources", "remove", "Notes"],
            ["sources", "restore", "Notes"],
            ["sources", "retract", "Notes", "--reason", "False."],
            ["sources", "rebuild-index"],
            ["revert", "HEAD"],
            ["agent", "setup", "claude"],
            ["budget", "measure", "--apply"],
        ]
    ),
]


def run_with_fault(wiki, command, step, fault):
    """Run in a child process, whose `step`th write meets the fault. False if it has fewer."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            steps = _inject(wiki, step, fault)
            wiki.run(*command, code=None)
            status = FAILED_A_WRITE if next(steps) > step else FINISHED
        except BaseException as error:
            print(error, file=sys.__stderr__)
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (FINISHED, FAILED_A_WRITE, -signal.SIGKILL), f"step {step}"
    return status != FINISHED


def _inject(wiki, step, fault):
    steps, is_a_kill = itertools.count(), fault.startswith("kill")

    def before(event, arguments):
        if event == "subprocess.Popen":
            is_write = is_a_kill and GIT_WRITES & set(arguments[1])
        elif fault == "kill between git's writes":
            is_write = False
        elif event == "open":
            is_write = str(wiki.root) in str(arguments[0]) and arguments[2] & (
                os.O_WRONLY | os.O_RDWR
            )
        else:
            is_write = event == "fsync" or (
                event in CHANGES_FILES and str(wiki.root) in str(arguments[0])
            )
        if not is_write or (event == "os.mkdir" and os.path.exists(arguments[0])):
            return
        number = next(steps)
        if number == step and is_a_kill:
            os.kill(os.getpid(), signal.SIGKILL)
        # A full disk stays full.
        if number == step or (number > step and event in NEEDS_SPACE):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sys.addaudithook(before)
    os.fsync = lambda _: before("fsync", ())
    return steps


def each_fault(model, command, fault):
    """For each step, a fresh copy of the wiki on which the command has just met the fault."""
    for step in itertools.count():
        wiki = twin_of(model, f"step {step}")
        if not run_with_fault(wiki, command, step, fault):
            assert step > 4
            return
        yield wiki


def twin_of(model, name):
    return Folder(
        copy_of(model.root.parent, model.root.parent.with_name(name)).root / model.root.name
    )


@pytest.fixture
def model(wiki):
    wiki.source("Notes", "Otters eat fish.")
    wiki.page("Otter", "[[Dam]]")
    wiki.page("Dam", "[[Otter]]\nnext: wikitool lint")
    wiki.publish()
    wiki.page("Lonely")
    wiki.write("kb/entities/index.md", "Mine.")
    wiki.publish()
    wiki.apply(
        {"create": "River", "type": "concept", "set": {"sources": ["Source - Notes"]}},
        {"append": "Dam", "body": "More."},
    )
    wiki.write("raw/notes.txt", "Edited.")
    wiki.write("../new.txt", "New.")
    wiki.write("../edits.yaml", "- {append: Otter, body: More.}\n- {create: Eel, type: entity}")
    sessions = ", ".join(f'"{name}": {{"calls": 9}}' for name in "abc")
    wiki.write(
        "tools/.wikitool_session/budget.json", f'{{"format": 1, "sessions": {{{sessions}}}}}'
    )
    return wiki


@pytest.mark.parametrize("fault", ["kill", pytest.param("full disk", marks=LONG)])
@pytest.mark.parametrize("command", COMMANDS)
def test_an_operation_is_applied_wholly_or_not_at_all(model, command, fault):
    clean = twin_of(model, "clean")
    clean.run(*command, code=None)
    before, after = model.contents(), clean.contents()
    assert before != after
    for wiki in each_fault(model, command, fault):
        for path, data in wiki.contents().items():
            assert path.endswith(".draft") or data in (before.get(path), after.get(path)), path
        wiki.run("sources", "list", "--session", "next")
        assert wiki.contents() in (before, after), wiki.root
        if wiki.contents() == before:
            wiki.run(*command, code=None)
            assert wiki.contents() == after, wiki.root


@LONG
def test_a_refresh_is_finished_by_a_rerun_wherever_it_was_killed(wiki):
    wiki.write("docs/fares.md", "The ferry costs 14 euros.")
    wiki.run("ingest", "docs")
    wiki.page("Ferry", "The ferry costs 14 euros.", sources="[Source - fares]")
    wiki.write("docs/fares.md", "The ferry costs 19 euros.")
    wiki.write("docs/tides.md", "The tide turns.")
    clean = twin_of(wiki, "clean")
    clean.run("sources", "refresh")
    assert clean.has("raw/tides.md") and "v1" in clean.read("kb/concepts/Ferry.md")
    for killed in each_fault(wiki, ["sources", "refresh"], "kill"):
        killed.run("sources", "list", "--session", "next")
        assert killed.contents() in (wiki.contents(), clean.contents()), killed.root
        killed.run("sources", "refresh")
        assert killed.contents() == clean.contents(), killed.root


@pytest.mark.parametrize(
    "edited", ["Dam", pytest.param("Otter", marks=LONG), pytest.param("Lonely", marks=LONG)]
)
def test_an_edit_by_hand_after_a_crash_survives_and_the_operation_stays_whole(model, edited):
    command = ["touch", "Dam", "Otter", "--set", "mark=1"]
    for wiki in each_fault(model, command, "kill"):
        path = f"kb/concepts/{edited}.md"
        wiki.write(path, wiki.read(path) + "By hand.\n")
        wiki.run("sources", "list")
        assert wiki.read(path).endswith("By hand.\n")
        marked = {"mark: 1" in wiki.read(f"kb/concepts/{name}.md") for name in ("Dam", "Otter")}
        assert len(marked) == 1, wiki.root


@LONG
@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("command", ["publish", "sync"])
def test_a_publish_is_finished_by_a_rerun_wherever_it_stopped(wiki, command, fault):
    """The remote is ahead, so the steps take in the commit, the push and the rebase between."""
    other = wiki.clone("other")
    other.pages(3, "Theirs")
    other.publish()
    wiki.pages(10)
    publish = ["publish", "-m", "Ours", "--confirm", wiki.publish(code=3)["gate"]["token"]]
    for clone in each_fault(wiki, publish if command == "publish" else ["sync"], fault):
        clone.write("work/by hand.md", "Kept.")
        is_pushed = clone.git("rev-parse", "origin/main") == clone.git(
            "rev-parse", "HEAD"
        ) and "Ours" in clone.git("log", "-1")
        clone.run(*publish[: 3 if is_pushed else None])
        assert clone.git("status", "--porcelain") == "", clone.root
        assert clone.git("rev-parse", "HEAD") == clone.remote.git("rev-parse", "main")
        assert (
            len(list(clone.root.glob("kb/concepts/*.md"))) == 14
            and clone.read("work/by hand.md") == "Kept."
        )
        assert clone.git("log", "--format=%B").count("Wikitool-Approval") == 1
        assert clone.read("kb/log.md").count("\n* ") == clone.git("log", "--format=%B").count(
            "Wikitool-Log"
        )
        clone.run("index", "rebuild", "--check")
        clone.run("verify", other.git("rev-parse", "HEAD"), "HEAD")


@LONG
def test_parking_loses_no_byte_and_is_finished_by_a_rerun(wiki):
    wiki.page("Old")
    wiki.publish()
    before = wiki.contents()
    paths = wiki.pages(5)
    wiki.publish("--no-push")  # So the branch has to move too.
    paths += [*wiki.pages(4, "More"), wiki.page("Old", "Rewritten.")]
    work = {path: wiki.read(path).strip() for path in paths}
    propose = ["publish", "-m", "Ours", "--propose"]
    for clone in each_fault(wiki, propose, "kill"):
        clone.run(*propose, code=None)
        (branch,) = clone.remote.git("branch", "--list", "wikitool/*").split()
        assert {path: clone.remote.git("show", f"{branch}:{path}") for path in paths} == work
        assert (clone.contents(), clone.git("status", "--porcelain")) == (before, ""), clone.root
        assert clone.remote.git("rev-parse", "main") == wiki.remote.git("rev-parse", "main")


@LONG
@pytest.mark.parametrize("decision", ["accept", "accept, signed and hooked", "reject", "mark"])
def test_a_decision_is_published_once_wherever_it_stopped(wiki, require_signatures, decision):
    key = require_signatures(wiki) if "signed" in decision else None
    wiki.pages(11)
    name, token, _ = wiki.propose().values()
    command = ["proposal", "accept", name, "--confirm", token, "--without", "Page 0"]
    if key:
        wiki.remote.run("git-hook", "install", "pre-receive")
        wiki.run("approve", token, "--proposal", name, *command[-2:], "--key", key)
    elif decision == "reject":
        command = ["proposal", "reject", name, "--reason", "No"]
    elif decision == "mark":
        command = ["review", "--mark-seen"]
    start = wiki.git("rev-parse", "HEAD")
    wiki.page("Draft", folder="entities")
    # Its other writes are those of the budget, the caches and `sync`, which are killed above.
    for clone in each_fault(wiki, command, "kill between git's writes"):
        if clone.remote.git("rev-parse", "main") == start:
            clone.run(*command)
        clone.run("sync")
        assert clone.git("rev-parse", "HEAD") == clone.remote.git("rev-parse", "main"), clone.root
        assert clone.git("rev-parse", "HEAD^") == start
        assert clone.git("status", "--porcelain") == "?? kb/entities/", clone.root
        assert len(list(clone.root.glob("kb/concepts/P*"))) == (10 if "accept" in decision else 0)
        assert len(clone.json("status")["proposals"]) == (decision == "mark")
        assert "Page 0" in clone.remote.git("log", "--all", "--name-only")


@LONG
@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_init_is_finished_by_a_rerun(tmp_path, fault):
    empty = Folder(tmp_path / "model" / "wiki")
    clean = twin_of(empty, "clean")
    clean.run("init")
    for wiki in each_fault(empty, ["init"], fault):
        wiki.run("init")
        assert wiki.contents() == clean.contents(), wiki.root
        assert (wiki.git("rev-list", "--count", "HEAD"), wiki.git("status", "--porcelain")) == (
            "1",
            "",
        ), wiki.root


@LONG
def test_a_correction_is_finished_by_a_rerun_and_loses_nothing(wiki):
    """The agent has work on the same line."""
    fix = ["correct", "Zoo", "--old", "1950", "--new", "1905", "--reason", "The flyer is wrong."]
    path = wiki.page("Zoo", "The zoo opened in 1950.")
    wiki.publish()
    wiki.edit(path, "1950.", "1950. It is UNPUBLISHED.")
    for clone in each_fault(wiki, fix, "kill between git's writes"):
        assert "UNPUBLISHED" in clone.read(path), clone.root
        assert "warning" not in clone.run(*fix).text
        assert clone.git("status", "--porcelain") == f"M {path}", clone.root
        assert "1905.[^owner-" in clone.read(path) and "UNPUBLISHED" in clone.read(path)
        assert len(list(clone.root.glob("work/corrections/*"))) == 1
        assert "UNPUBLISHED" not in clone.git("show", f"HEAD:{path}")
        assert clone.remote.git("rev-parse", "main") == clone.git("rev-parse", "HEAD")
