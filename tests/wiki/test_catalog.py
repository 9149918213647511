"""A cache changes no result, and the work follows the change."""

import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from harness import PROJECT, page

from wikitool import Wiki
from wikitool.lint import runner as running
from wikitool.page import record
from wikitool.wiki import work_tree

CACHE = "tools/.wikitool_session/cache"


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


@pytest.fixture
def parsed(monkeypatch):
    """The titles of the pages whose outlines are worked out."""
    titles, outline_of = [], record.outline_of

    def counting(page):
        titles.append(page.text_of("title"))
        return outline_of(page)

    monkeypatch.setattr(record, "outline_of", counting)
    return titles


@pytest.fixture
def checked(monkeypatch):
    """The pages that the rules look at."""
    paths, rule = [], running.RULES["oversized-page"]

    def check(snapshot, path, outline):
        paths.append(path.removeprefix("kb/concepts/"))
        return rule.check_page(snapshot, path, outline)

    monkeypatch.setitem(running.RULES, rule.name, rule._replace(check_page=check))
    return paths


def test_a_change_is_checked_only_in_the_pages_that_it_can_reach(wiki, checked):
    wiki.pages(5, body="[[Page 0]]")
    wiki.page("Wanting", "[[Lutra]]")
    wiki.run("lint", code=1)

    def checked_by_lint():
        checked.clear()
        wiki.run("lint", code=None)
        return checked

    assert checked_by_lint() == []
    wiki.page("Page 0", "Other words.")
    assert checked_by_lint() == ["Page 0.md"]
    wiki.page("Otter", aliases="[Lutra]")
    assert checked_by_lint() == ["Otter.md", "Wanting.md"]
    wiki.page("Page 0", "## A heading that a link could name")
    assert checked_by_lint() == [f"Page {number}.md" for number in range(5)]


def test_a_look_at_the_published_errors_leaves_the_present_findings_stored(wiki, checked):
    wiki.page("Otter")
    wiki.page("Wanting", "[[Lutra]]")
    wiki.git("add", "--all")
    wiki.git("commit", "-m", "A dead link")
    wiki.git("push")
    wiki.page("Wanting", "[[Lutra]], still.")
    wiki.run("publish", "-m", "Reword", "--dry-run")
    checked.clear()
    wiki.run("lint", code=1)
    assert checked == []


def test_adopting_a_wiki_and_linting_it_parses_each_page_once(folder, parsed):
    for title in ("Dam", "Otter"):
        folder.write(f"wiki/{title}.md", page(title, last_updated="2026-01-01"))
    folder.run("init")
    folder.run("lint")
    assert sorted(parsed) == ["Dam", "Otter"]


def test_a_first_search_outlines_only_its_hits_and_changes_no_later_result(wiki, parsed):
    wiki.page("Otter", "It lives in the [[Stream]].")
    wiki.page("River", "Water.", aliases="[Stream]")
    wiki.page("Dam", "[[River]] [[Ghost]]")
    before = observe(wiki)
    shutil.rmtree(wiki.root / CACHE)
    parsed.clear()
    wiki.run("search", "otter")
    assert set(parsed) == {"Otter"}
    assert wiki.json("show", "River")["pages"] == before[-1]["pages"]
    assert observe(wiki) == before


def test_a_server_parses_only_what_is_new_to_it(wiki, parsed):
    for title in ("Dam", "Otter"):
        wiki.page(title)
        wiki.publish()
        parsed.clear()
        wiki.remote.run("verify", "main~", "main")
    assert parsed == ["Otter"]


def test_a_changed_parser_is_not_served_from_an_old_cache(wiki, tmp_path):
    shutil.copytree(PROJECT / "wikitool", tmp_path / "wikitool")
    wiki.page("Otter", "{{Ghost}}")

    def lint():
        command = [sys.executable, "-P", "-m", "wikitool", "lint"]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, cwd=wiki.root, env=env, capture_output=True, text=True)

    assert lint().returncode == 0
    model = tmp_path / "wikitool/page/model.py"
    braces_as_links = 'mask(self.body.replace("{{", "[[").replace("}}", "]]"))'
    model.write_text(model.read_text().replace("mask(self.body)", braces_as_links))
    assert "[[Ghost]] leads nowhere" in lint().stdout


@pytest.mark.parametrize("word", [b"Ghost", b"otter", b"wikilink", b"kb/concepts/River"])
def test_one_damaged_byte_in_a_cached_value_changes_no_result(wiki, word):
    wiki.page("River", "The otter [[Ghost]].")
    before = observe(wiki)
    files = [file for file in (wiki.root / CACHE).iterdir() if word in file.read_bytes()]
    assert files
    for file in files:
        file.write_bytes(file.read_bytes().replace(word, b"X" + word[1:]))
    assert observe(wiki) == before


def test_a_value_of_the_wrong_shape_under_a_whole_seal_is_rebuilt(wiki):
    wiki.page("River", "The otter [[Ghost]].")
    before = observe(wiki)
    catalog = Wiki(wiki.root).catalog
    catalog._pages.use(lambda db: db.execute("UPDATE outlines SET outline = x'c1'"))
    assert observe(wiki) == before


def test_a_page_that_changes_while_it_is_read_is_not_remembered_under_its_old_id(wiki):
    wiki.page("Otter", "[[Otter]]")
    snapshot = Wiki(wiki.root).snapshot()
    assert snapshot.revisions
    wiki.page("Otter", "[[Ghost]]")
    assert snapshot.pages_mentioning(["ghost"]) == ["kb/concepts/Otter.md"]
    wiki.page("Otter", "[[Otter]]")
    assert not wiki.findings("broken-link")


def test_old_versions_of_pages_are_dropped_in_time(wiki, monkeypatch):
    monkeypatch.setattr("wikitool.wiki.catalog.refresh._SPARE_RECORDS", 2)
    wiki.page("River", "[[Lutra]]")
    for number in range(9):
        wiki.page("Otter", f"Version {number}.", aliases="[Lutra]" if number % 2 else "[]")
        assert bool(wiki.findings("broken-link")) != bool(number % 2)
    (file,) = (wiki.root / CACHE).glob("catalog-*.sqlite")
    assert sqlite3.connect(file).execute("SELECT count(*) FROM records").fetchone()[0] <= 5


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


@pytest.mark.long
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
