import json

import pytest

from wikitool.page import body
from wikitool.wiki.resolver import Resolver

BATCH = """
- {create: Sparse Routing, type: concept, description: One line., body: "See [[Ghost]]."}
- {append: Cost, section: Evidence, body: "More text."}
- {replace: Cost, section: Summary, body: "New text."}
- {touch: Cost, set: {status: stable, code: 0123}, add: {tags: [moe]}, remove: [description]}
- {move: Cost, to: Training Cost}
- {append: Training Cost, section: Later, body: "[[Sparse Routing]]"}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_batch_applies_in_order_and_reports_the_findings_of_what_it_touched(wiki, encoding):
    wiki.page("Cost", "## Summary\nOld text.\n\n## Evidence\nSome text.")
    wiki.page("Untouched", "[[Old Debt]]")
    result = wiki.json("apply", "-", stdin=BATCH.replace("\n", "\r\n").encode(encoding))
    text = wiki.read("kb/concepts/Training Cost.md")
    assert text.endswith(
        "## Summary\n\nNew text.\n\n## Evidence\nSome text.\n\nMore text.\n\n## "
        "Later\n\n[[Sparse Routing]]\n"
    )
    assert 'status: stable\ncode: "0123"\ntags: [moe]\n' in text and "description" not in text
    assert [f["path"] for f in result["findings"] if f["severity"] == "error"] == [
        "kb/concepts/Sparse Routing.md"
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"append": "Ghost", "body": "x"}, "no page"),
        ({"replace": "Otter", "section": "Ghost", "body": "x"}, "no section"),
        ({"append": "Otter"}, "needs `body`"),
        ({"append": "Otter", "bdoy": "x"}, "not `bdoy`"),
        ({"append": "Otter", "body": ["x"]}, "must be text"),
        ({"append": "Otter", "create": "x"}, "exactly one"),
        ({"touch": "Otter", "set": "x"}, "mapping"),
        ({"touch": "Otter", "rev": "0000000000"}, "revision"),
        ({"append": "Otter", "body": "\ud800"}, "Unicode"),
        ("text", "exactly one"),
        ({"replace": "Otter", "section": None, "body": None}, "erase"),
        ({"replace": "Otter", "section": "C#", "body": "x"}, "no section"),
    ],
    ids=range(12),
)
def test_one_bad_edit_fails_the_whole_batch(wiki, bad, cause):
    wiki.page("Otter", "## C++")
    before = wiki.contents()
    message = wiki.apply({"create": "Dam", "type": "concept"}, bad, code=2)["error"]["message"]
    assert message.startswith("edit 2: ") and cause in message and wiki.contents() == before


@pytest.mark.parametrize(
    "text",
    ["", "{a: b}", "- [", "[" * 5000, b"\xff", "- create: A\n  type: concept\n  body: Issue #1"],
    ids=range(6),
)
def test_input_that_is_no_list_of_edits_is_refused(wiki, text):
    assert wiki.json("apply", "-", stdin=text, code=2)["error"]["hint"]


def test_a_revision_holds_for_a_whole_batch_and_is_stale_afterwards(wiki):
    wiki.page("Otter")
    edit = {"append": "Otter", "body": "🦦", "rev": wiki.json("show", "Otter")["pages"][0]["rev"]}
    wiki.apply(edit, edit)
    assert wiki.apply(edit, code=2)["error"]["code"] == "stale-revision"
    assert wiki.read("kb/concepts/Otter.md").count("🦦") == 2


def test_appended_text_takes_the_pages_line_ends(wiki):
    wiki.write("kb/Otter.md", "---\r\nupdated: x\r\n---\r\nOne.")
    wiki.run(
        "apply", "-", stdin=json.dumps([{"append": "Otter", "body": "Two.\nThree."}], indent="\t")
    )
    assert wiki.read("kb/Otter.md").endswith("---\r\nOne.\r\n\r\nTwo.\r\nThree.")


NOTED = "## A\nOne.[^1]\n\n## B\nTwo.[^2]\n\n[^1]: first\n[^2]: second\n"


def test_an_appended_footnote_is_renumbered_and_joins_the_others():
    result = body.append(
        NOTED, "Three.[^1] Again.[^2]\n\n[^1]: third", NOTED.index("Two"), len(NOTED), "\n"
    )
    assert (
        result == "## A\nOne.[^1]\n\n## B\nTwo.[^2]\n\nThree.[^3] Again.[^2]\n\n"
        "[^1]: first\n[^2]: second\n[^3]: third\n"
    )


def test_replacing_the_last_section_keeps_the_footnotes_of_the_others():
    result = body.replace(NOTED, "New.[^1]\n\n[^1]: new", NOTED.index("Two"), len(NOTED), "\n")
    assert result == "## A\nOne.[^1]\n\n## B\n\nNew.[^2]\n\n[^1]: first\n[^2]: new\n"


def test_replacing_a_section_drops_the_footnotes_that_only_it_used():
    result = body.replace(NOTED, "New.", NOTED.index("One"), NOTED.index("## B"), "\n")
    assert result == "## A\n\nNew.\n\n## B\nTwo.[^2]\n\n[^2]: second\n"


def test_replacing_a_section_keeps_whatever_the_others_still_use():
    kept = "## A\nOne.[^Note] [doc][d]\n\n## B\n"
    old = f"{kept}Two.\n\n[d]: https://a.example 'Title'\n\n[^note]: see[^2]\n[^2]: nested\n"
    assert body.replace(old, "New.", len(kept), len(old), "\n") == old.replace("Two.", "\nNew.")


def test_a_dropped_footnote_does_not_take_the_next_block_with_it():
    old = "x[^1]\n\n## B\n\n[^1]: note\n- keep me\n"
    assert body.replace(old, "n", 0, old.index("## B"), "\n") == "n\n\n## B\n\n- keep me\n"


def test_a_repeated_json_key_is_refused_rather_than_lose_its_first_text(wiki):
    wiki.page("Otter")
    batch = '[{"append": "Otter", "body": "first", "body": "second"}]'
    assert "appears twice" in wiki.json("apply", "-", stdin=batch, code=2)["error"]["message"]


@pytest.mark.parametrize("section", ["", " ", "## ", None])
def test_an_empty_section_does_not_stand_for_the_whole_page(wiki, section):
    wiki.page("Zep", "Keep me.")
    wiki.apply({"replace": "Zep", "section": section, "body": "x"}, code=2)
    assert "Keep me." in wiki.read("kb/concepts/Zep.md")


def test_an_unquoted_wikilink_names_its_page(wiki):
    path = wiki.page("Otter")
    wiki.run("apply", "-", stdin="- {append: [[Otter]], body: More.}")
    assert wiki.read(path).endswith("More.\n")


def test_a_batch_of_moves_resolves_only_the_links_that_name_what_moves(wiki, monkeypatch):
    for number in range(60):
        wiki.page(f"P{number}", f"[[P{(number + 1) % 60}]]")
    wiki.run("lint")
    resolved, resolve = set(), Resolver._resolve

    def counting(self, kind, name, folder):
        resolved.add(name)
        return resolve(self, kind, name, folder)

    monkeypatch.setattr(Resolver, "_resolve", counting)
    wiki.apply({"move": "P10", "to": "Q10"}, {"move": "P20", "to": "Q20"})
    assert {name[1:] for name in resolved if name[1:].isdigit()} == {"10", "11", "20", "21"}


def test_errors_that_are_published_already_are_only_counted(wiki):
    wiki.page("Cost", "See [[Old Debt]] and [[Older Debt]].")
    wiki.commit()
    wiki.git("push", "-q", "origin", "HEAD")
    result = wiki.apply({"append": "Cost", "body": "More."}, {"move": "Cost", "to": "Price"})
    assert result["old_errors"] == 2 and "broken-link" not in result["counts"]
    assert result["next"].startswith("wikitool publish")
    edit = json.dumps([{"append": "Price", "body": "See [[Ghost]]."}])
    said = wiki.run("apply", "-", stdin=edit).out
    assert "Ghost" in said and "Debt" not in said
    assert "2 older errors" in said and "mend the errors" in said
    assert "Ghost" in wiki.run("apply", "-", stdin=edit.replace("See [[Ghost]].", "More.")).out


def test_a_dead_link_is_new_though_another_page_has_published_it(wiki):
    wiki.page("Cost", "- [[Debt]]")
    wiki.commit()
    wiki.git("push", "-q", "origin", "HEAD")
    result = wiki.apply({"create": "Price", "type": "concept", "body": "- [[Debt]]"})
    wiki.edit("kb/concepts/Cost.md", "- [[Debt]]", "- [[Debt]]\n\nMore.")
    assert result["counts"]["broken-link"] == 1
    assert wiki.json("lint", "Price", "--new", code=1)["counts"]["broken-link"] == 1
    result = wiki.apply({"append": "Price", "body": "More."})
    assert (result["counts"]["broken-link"], result["old_errors"]) == (1, 0)
