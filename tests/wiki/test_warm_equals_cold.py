"""After any sequence of outside edits, what the catalog kept equals what a first run finds."""

import errno
import hashlib
import os

import pytest
from harness import Folder, page, slow_property
from hypothesis import example, given
from hypothesis import strategies as st

from wikitool import Wiki
from wikitool.claims.contexts import key_of
from wikitool.claims.corrections.record import Record, as_file, path_of
from wikitool.claims.verdicts import quotations_in
from wikitool.layout import MARKER
from wikitool.lint.generated.expected import expected_files
from wikitool.wiki import work_tree
from wikitool.wiki.source_records import record_path

NAMES = ["a/Otter", "b/Otter", "a/Dam", "b/sea-otter", "River", "a", "a/b/Census", "index", "log"]
FILES = [*(f"kb/{name}.md" for name in NAMES), "raw/notes.txt", "raw/new.txt", "kb/a/weir.png"]
LINKS = [
    "[[Otter]]",
    "[[Dam#Part]]",
    "[[Sea Otter]]",
    "[[b/Otter.md]]",
    "[d](Dam.md) [up](..) [f](a/b/)",
    "[[Lutra]] [[TCP/IP]]",
    "![[weir.png]] [[index]] [[log]]",
    "- [[River]] - A summary in an index.",
    '[^1]: [[notes.txt]] "count is 12"',
    '[^2]: [[Census]] "count is 12"',
    'There are 12, and it says "the count is 12".[^2] It is 21 ([[River]]).',
    '[^3]: [[Lutra]] "count is 21" [[new.txt]] "count is 21"',
]
TEXTS = ["## Part", "The otter swims.", MARKER, " ".join(f"word{n}" for n in range(40)), *LINKS]
SHA = hashlib.sha256(b"count is 12").hexdigest()
FIELDS = [
    {},
    {"aliases": "[Lutra]"},
    {"aliases": "[TCP/IP]", "updated": "2001-01-01", "description": ""},
    {"sources": "[Census]"},
    {"type": "source", "raw": "raw/notes.txt", "sha256": SHA},
    {"type": "source", "raw": "raw/notes.txt", "encoding": "utf-16"},
    {"type": "source", "raw": "raw/new.txt", "supersedes": '"[[Census]]"'},
    {"type": "source", "raw": "raw/new.txt", "supersedes": "notes.txt", "status": "retracted"},
    {"type": "source", "source_file": "raw/new.txt"},
    {"type": "source", "sources": "[notes.txt, new.txt]"},
    {"type": "summary", "source_file": "new.txt", "status": "retracted"},
    {"tags": "[unclosed"},
]
SETTINGS = ["", 'required = ["updated"]', 'summary_field = "title"', 'pages = ["kb/a"]', "[house]"]

pages = st.sampled_from(NAMES).map("kb/{}.md".format)
bodies = st.lists(st.sampled_from(TEXTS), min_size=1, max_size=4).map("\n\n".join)
writes = st.tuples(st.just("page"), pages, bodies, st.sampled_from(FIELDS))
STEPS = st.one_of(
    writes,
    st.tuples(st.just("append"), pages, bodies),
    st.tuples(st.just("move"), pages, pages),
    st.tuples(st.just("delete"), st.sampled_from(FILES)),
    st.tuples(
        st.just("write"),
        st.sampled_from(FILES),
        st.sampled_from(["count is 12", "count is 21", b"caf\xe9"]),
    ),
    st.tuples(st.just("write"), st.just("wikitool.toml"), st.sampled_from(SETTINGS)),
    st.tuples(st.just("run"), st.sampled_from(["index rebuild", "mv Otter Lutra --dry-run"])),
)


def take(folder, verb, path, *details):
    file = folder.root / path
    if verb == "page":
        folder.write(path, page(file.stem, details[0], **details[1]))
    elif verb == "write":
        folder.write(path, details[0])
    elif verb == "run":
        folder.run(*path.split(), code=None)
    elif file.exists() and verb == "append":
        folder.write(path, file.read_bytes() + f"\n\n{details[0]}".encode())
    elif file.exists() and verb == "move":
        os.renames(file, folder.root / details[0])
    elif file.exists():
        file.unlink()


def observe(root):
    wiki = Wiki(root)
    report = wiki.lint(limit=0)
    return (
        (report.counts, report.findings, report.wanted),
        wiki.claims(limit=0),
        expected_files(wiki.snapshot(), None),
        wiki.show(*wiki.snapshot().roles.pages, "wikitool.toml").pages,
        wiki.search("otter dam count", raw=True).results,
    )


def check_sequence(root, steps):
    folder = Folder(root / "wiki")
    folder.write("wikitool.toml", "")
    folder.write("raw/notes.txt", "count is 12")
    folder.write("kb/a/b/Census.md", page("Census", **FIELDS[4]))
    folder.write("kb/a/Every Link.md", page("Every Link", "\n\n".join(LINKS)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(work_tree, "_TOO_RECENT_NS", 0)  # Or no file's times would ever be trusted.
        observe(folder.root)
        for number, step in enumerate(steps):
            take(folder, *step)
            warm = observe(folder.root)
            with pytest.MonkeyPatch.context() as cold:
                cold.setenv("WIKITOOL_STATE_DIR", str(root / f"state{number}"))
                assert warm == observe(folder.root), steps[: number + 1]


@slow_property(4)
@given(st.lists(STEPS, min_size=6, max_size=10))
def test_warm_results_equal_cold_ones(tmp_path_factory, steps):
    check_sequence(tmp_path_factory.mktemp("case"), steps)


@pytest.mark.long
@slow_property(36)
@given(st.lists(STEPS, min_size=10, max_size=20))
def test_warm_results_equal_cold_ones_over_many_sequences(tmp_path_factory, steps):
    check_sequence(tmp_path_factory.mktemp("case"), steps)


def test_a_quoted_file_without_a_source_page_is_checked_again_when_it_changes(tmp_path):
    steps = [("delete", "raw/notes.txt")]
    steps += [("write", "raw/new.txt", text) for text in ("count is 21", "count is 12")]
    check_sequence(tmp_path, steps)


def test_a_finding_on_a_source_page_shows_its_own_source_as_it_is_now(tmp_path):
    claim = ("append", "kb/a/b/Census.md", "The count is 21.")
    check_sequence(tmp_path, [claim, ("write", "raw/notes.txt", "count is 13")])


def test_a_claim_notices_the_raw_file_behind_the_summary_that_it_cites(tmp_path):
    summary = ("page", "kb/River.md", "A summary.", {"type": "source", "source_file": "new.txt"})
    texts = [("write", "raw/new.txt", text) for text in ("count is 21", "count is 12")]
    citing = ("page", "kb/a.md", "There are 21 ([[River]]).", {})
    check_sequence(tmp_path, [summary, citing, *texts, ("delete", "raw/new.txt")])


def test_a_summary_notices_a_raw_file_that_is_named_like_it(tmp_path):
    summary = ("page", "kb/source-weir.md", "There are 21.", {"type": "summary"})
    citing = ("page", "kb/a.md", "There are 21 ([[source-weir]]).", {})
    raws = [("write", f"raw/2026-05-0{day}-Weir.txt", "count is 12") for day in (1, 2)]
    check_sequence(tmp_path, [summary, citing, *raws, ("delete", raws[0][1])])


def test_a_claim_notices_that_the_summary_of_its_source_is_retracted(tmp_path):
    first, second = (("write", f"raw/2026-05-0{day}-Weir.txt", "count is 12") for day in (1, 2))
    summary = ("page", "kb/weir.md", "A count.", {"type": "summary", "status": "retracted"})
    citing = ("page", "kb/a.md", "There are 12.", {"sources": f"[{first[1]}]"})
    gone = [("delete", second[1]), ("delete", "kb/weir.md")]
    check_sequence(tmp_path, [first, citing, summary, second, *gone])


def test_a_claim_notices_each_later_version_of_its_source(tmp_path):
    def version(path, raw, older, **fields):
        return "page", path, "", {"type": "source", "raw": raw, "supersedes": older, **fields}

    steps = [("write", "raw/new.txt", "count is 21"), version("kb/Two.md", "raw/new.txt", "Census")]
    steps += [("write", "raw/last.txt", "count is 12"), version("kb/End.md", "raw/last.txt", "Two")]
    steps += [("write", "raw/last.txt", "no count is 12"), ("move", "kb/Two.md", "kb/Second.md")]
    steps += [version("kb/End.md", "raw/last.txt", "Second", status="retracted")]
    check_sequence(tmp_path, [*steps, ("delete", "kb/Second.md")])


def test_a_record_finds_its_summary_wherever_that_goes(tmp_path):
    def summary(path, raw):
        return "page", path, "The count is 21.", {"type": "source", "raw": raw}

    def record(more):
        sha256 = hashlib.sha256(b"count is 21").hexdigest()
        text = f"---\npage: kb/River.md\nraw: raw/new.txt\nsha256: {sha256}\n{more}...\n"
        return "write", record_path("raw/new.txt"), text

    steps = [("write", "wikitool.toml", "[house]"), ("write", "raw/new.txt", "count is 21")]
    steps += [summary("kb/River.md", "new.txt"), record(""), ("move", "kb/River.md", "kb/Lutra.md")]
    steps += [summary("kb/River.md", "notes.txt"), summary("kb/Otter.md", "new.txt")]
    steps += [record("status: retracted\n"), ("delete", "kb/Otter.md"), record("")]
    check_sequence(tmp_path, steps)


def test_a_link_notices_a_new_file_whose_suffix_is_in_capitals(tmp_path):
    check_sequence(
        tmp_path, [("page", "kb/a.md", "[[Weir]]", {}), ("write", "kb/Weir.MD", "Text.")]
    )


def test_a_link_to_a_folders_own_page_notices_a_new_heading(tmp_path):
    steps = [("page", "kb/a.md", "Text.", {}), ("page", "kb/a/b/Dam.md", "[up](..#Part)", {})]
    check_sequence(tmp_path, [*steps, ("append", "kb/a.md", "## Part")])


@pytest.fixture
def misquoted(wiki):
    wiki.source("Notes", "The count is 12.")
    wiki.page("Otter", 'Many.[^1]\n\n[^1]: [[Source - Notes]] "count is 21"')
    return wiki


def test_a_source_that_git_holds_in_lfs_is_still_checked_in_the_work_tree(misquoted):
    text = misquoted.read("raw/notes.txt")
    oid = hashlib.sha256(text.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(text)}\n"
    misquoted.write(".gitattributes", "raw/** filter=lfs\n")
    misquoted.write("raw/notes.txt", pointer)
    commit = misquoted.commit()
    misquoted.write("raw/notes.txt", text)
    (quotation,) = quotations_in(Wiki(misquoted.root).at(commit), ["kb/concepts/Otter.md"])
    assert quotation.status == "unchecked"
    assert misquoted.findings("quote-not-found")


def test_a_source_that_could_not_be_read_once_is_read_the_next_time(misquoted):
    read_within = work_tree.WorkTree.read_within

    def failing(snapshot, path, limit):
        if snapshot.is_raw(path):
            raise OSError(errno.EIO, "Input/output error")
        return read_within(snapshot, path, limit)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(work_tree.WorkTree, "read_within", failing)
        assert misquoted.findings("quote-unchecked")
    assert misquoted.findings("quote-not-found")


def record(old, new, **more):
    date, claims = f"2026-01-0{len(more) + 1}", [key_of(new, "")]
    return as_file(Record("kb/Zoo.md", "Test", date, "Wrong.", [old], new, claims=claims, **more))


WRONG, RIGHT = "The zoo opened in 1950.", "The zoo opened in 1905."
RECORDS = [
    record(WRONG, RIGHT),
    record(RIGHT, WRONG),
    record(RIGHT, WRONG, replaces={"r1": [key_of(RIGHT, "")]}),
    b"Damaged.",
]
SAYINGS = [WRONG, RIGHT] + [
    f"{words}[^1]\n\n[^1]: [Stated](../{path_of(name)})"
    for words, name in ((RIGHT, "r1"), (WRONG, "r2"))
]
zoos, records = st.sampled_from(["kb/Zoo.md", "kb/Town.md"]), st.sampled_from(["r1", "r2"])
CORRECTING = st.one_of(
    st.tuples(st.just("write"), zoos, st.sampled_from(SAYINGS)),
    st.tuples(st.just("write"), records.map(path_of), st.sampled_from(RECORDS)),
    st.tuples(st.just("delete"), zoos | records.map(path_of)),
)


@pytest.mark.long
@slow_property(6)
@given(st.lists(CORRECTING, min_size=5, max_size=5))
@example([("write", path_of("r2"), each) for each in (RECORDS[2], RECORDS[1], RECORDS[2])])
@example([("write", "kb/Zoo.md", WRONG), ("write", "kb/Zoo.md", SAYINGS[2])])
def test_whatever_happens_to_the_owners_corrections(tmp_path_factory, steps):
    start = {"kb/Zoo.md": SAYINGS[2], "kb/Town.md": SAYINGS[2], "kb/Old.md": WRONG}
    start[path_of("r1")] = RECORDS[0]
    first = [("write", path, content) for path, content in start.items()]
    check_sequence(tmp_path_factory.mktemp("corrections"), first + steps)
