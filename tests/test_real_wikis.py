"""Other people's wikis, from ../shared."""

import re
from collections import Counter
from datetime import date

import pytest
from harness import REAL_WIKIS, SHARED, needs_shared, real_wiki

from wikitool import Wiki
from wikitool.page.names import stem

pytestmark = needs_shared


# The last is the smallest.
@pytest.fixture(
    params=[*(pytest.param(n, marks=pytest.mark.long) for n in REAL_WIKIS[:-1]), REAL_WIKIS[-1]]
)
def real(request, tmp_path):
    return real_wiki(request.param, tmp_path / request.param)


def graph(wiki):
    """Where each link of each page leads, in the order that they stand."""
    snapshot = Wiki(wiki.root).snapshot()
    return {
        path: sorted(
            (link.line, snapshot.resolver.resolve(link.target, path).path) for link in outline.links
        )
        for path, outline in snapshot.outlines(snapshot.roles.pages)
    }


def test_reading_needs_no_set_up_and_leaves_git_clean(real):
    for command in (
        ["status"],
        ["search", "a"],
        ["context", "a"],
        ["sources", "list"],
        ["review"],
        ["lint", "--new"],
    ):
        real.run(*command)
    report = real.json("lint", "--fix", "--limit", "0", code=1)
    assert not report["fixed"] and real.git("status", "--porcelain") == ""
    errors = [f for f in report["findings"] if f["severity"] == "error"]
    misquoted = [f for f in errors if f["rule"] == "quote-not-found"]
    assert {f["rule"] for f in errors} <= {"broken-link", "broken-citation", "quote-not-found"}
    # Each is set off as a quotation from a paper, and the stored text of that paper lacks it.
    assert len(misquoted) == (37 if real.root.name == "wang-zh" else 0)
    assert all(real.read(f["path"]).splitlines()[f["line"] - 1][:3] == '> "' for f in misquoted)
    dead = [
        f for f in report["findings"] if f["rule"] == "broken-link" and stem(f["path"]) != "index"
    ]
    assert len(dead) == {"steuerrecht-de": 60, "21ideas-en-ru": 1, "wang-zh": 20}[real.root.name]


def test_init_changes_no_page_and_touch_changes_only_its_field_and_the_date(real):
    before = real.contents()
    detected = real.json("init")["detected"]
    expected = {
        "steuerrecht-de": ("de", "updated"),
        "21ideas-en-ru": ("en", "updated"),
        "wang-zh": ("zh", "last_updated"),
    }
    assert (detected["language"], detected["date_field"]) == expected[real.root.name]
    assert before.items() <= real.contents().items()
    real.publish_approved()
    pages = list(graph(real))
    real.run("touch", *pages, "--set", "checked=yes")
    stamp = re.compile(rb"^(%s: \"?)[-\d]+" % detected["date_field"].encode(), re.MULTILINE)
    today = date.today().isoformat().encode()
    for path in pages:
        old = before[path]
        new, found = re.subn(rb'checked: "yes"\r?\n', b"", (real.root / path).read_bytes())
        if not stamp.search(old):
            new = re.sub(rb"%s: %s\r?\n" % (detected["date_field"].encode(), today), b"", new)
            new = re.sub(rb"^(\xef\xbb\xbf)?---\r?\n---\r?\n", rb"\1", new)
        assert found == 1 and new == stamp.sub(lambda match: match[1] + today, old, count=1), path


@pytest.mark.long
def test_moving_the_most_linked_pages_keeps_the_graph_and_undo_leaves_git_clean(real):
    before = graph(real)
    linked = Counter(target for links in before.values() for _, target in links if target in before)
    moves = {
        old: f"{old.split('/')[0]}/moved/Hub {n}.md"
        for n, (old, _) in enumerate(linked.most_common(20))
    }
    for old, new in moves.items():
        real.run("mv", old, new)
    assert graph(real) == {
        moves.get(path, path): sorted((line, moves.get(target, target)) for line, target in links)
        for path, links in before.items()
    }
    for _ in moves:
        real.run("undo")
    assert real.git("status", "--porcelain") == ""


def test_two_real_sources_publish_unasked_and_the_whole_folder_needs_its_token(wiki):
    raw = SHARED / "data/wikis/wang-zh/raw"
    wiki.run("ingest", *sorted(raw.rglob("*.md"))[:2])
    assert len(wiki.publish()["gate"]["counted"]) == 4
    assert Counter(s["status"] for s in wiki.json("ingest", raw)["sources"]) == {
        "new": 37,
        "duplicate": 2,
    }
    assert len(wiki.publish_approved()["gate"]["counted"]) == 74
