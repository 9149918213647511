import os
import shutil

import pytest
from harness import page, slow_property
from hypothesis import given
from hypothesis import strategies as st

from wikitool.wiki import work_tree

NAMES = st.sampled_from(["a/Otter", "b/Otter", "a/Dam", "b/sea-otter", "River"])
BODIES = [
    "The otter swims.",
    "\n\n[[Otter]] [[Dam#Part]]",
    "## Part\n[[Sea Otter]] [d](Dam.md)",
    "[[River]] [[Lutra]] otter dam",
    '[^1]\n\n[^1]: [[notes.txt]] "count is 12"',
    " ".join(f"word{number}" for number in range(40)),
]
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, st.sampled_from(BODIES), st.sampled_from(["", "Lutra"])),
    st.tuples(st.just("append"), NAMES, st.sampled_from(BODIES)),
    st.tuples(st.just("move"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES),
    st.tuples(st.just("source"), st.sampled_from(["count is 12", "count is 21"])),
    st.tuples(st.just("rebuild")),
)


def observe(wiki):
    commands = [
        ("lint", "--limit", "0"),
        ("search", "otter dam count", "--raw"),
        ("search", "otter"),
        ("show", "River"),
    ]
    results = [wiki.json(*command, code=None) for command in commands]
    return [
        {key: value for key, value in r.items() if key not in ("budget", "warnings")}
        for r in results
    ]


def take(wiki, verb, *arguments):
    file = wiki.root / f"kb/{arguments[0]}.md" if arguments else None
    if verb == "write":
        wiki.write(file, page(file.stem, arguments[1], aliases=arguments[2]))
    elif verb == "source":
        wiki.write("raw/notes.txt", arguments[0])
    elif verb == "rebuild":
        wiki.run("index", "rebuild")
    elif file.exists() and verb == "append":
        wiki.write(file, wiki.read(file) + arguments[1])
    elif file.exists():
        file.unlink() if verb == "delete" else os.renames(file, wiki.root / f"kb/{arguments[1]}.md")


@slow_property(12)
@given(st.lists(STEPS, min_size=5, max_size=8))
def test_cached_and_uncached_results_are_equal(new_wiki, steps):
    wiki = new_wiki()
    wiki.write("kb/River.md", page("River", BODIES[4]))
    wiki.write("kb/a/Dam.md", page("Dam", BODIES[1]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(work_tree, "_TOO_RECENT_NS", 0)  # Or no file's times would ever be trusted.
        for number, step in enumerate(steps):
            patch.setenv("WIKITOOL_SESSION", str(number))
            take(wiki, *step)
            cached = observe(wiki)
            with pytest.MonkeyPatch.context() as fresh:
                fresh.setenv("WIKITOOL_STATE_DIR", str(wiki.root.parent / f"state{number}"))
                assert cached == observe(wiki)


def test_an_edit_that_keeps_size_and_modification_time_is_noticed(wiki, monkeypatch):
    monkeypatch.setattr(work_tree, "_TOO_RECENT_NS", 0)
    file = wiki.root / wiki.page("Otter", "[[Otter]]")
    wiki.run("lint")
    status = file.stat()
    wiki.page("Otter", "[[Ghost]]")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    wiki.run("lint", code=1)


@pytest.mark.parametrize("damage", ["garbage", "half", "middle", "deleted"])
def test_a_damaged_or_deleted_cache_is_rebuilt_unasked(wiki, damage):
    wiki.pages(40, body="The otter [[Ghost]].")
    wiki.page("River")
    before = observe(wiki)
    cache = wiki.root / "tools/.wikitool_session/cache"
    for file in cache.iterdir():
        data = file.read_bytes()
        half = len(data) // 2
        file.write_bytes(
            {"half": data[:half], "middle": data[:half] + b"\xff" * half}.get(
                damage, b"garbage" * 99
            )
        )
    if damage == "deleted":
        shutil.rmtree(cache.parent)
    assert observe(wiki) == before


def test_parsing_in_parallel_gives_the_same_results(wiki):
    for number in range(700):
        wiki.page(f"Page {number}", f"[[Page {number * 7 % 750}]] otter{number % 9}")
    commands = [("lint", "--limit", "0", "--json"), ("search", "otter3", "--json")]
    forked = [wiki.spawn(*command, "--session", "a", code=None).out for command in commands]
    shutil.rmtree(wiki.root / "tools/.wikitool_session")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(os, "fork", raising=False)
        assert forked == [
            wiki.run(*command, "--session", "a", code=None).out for command in commands
        ]
