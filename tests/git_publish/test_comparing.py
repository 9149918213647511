"""What a review says of claims: what changed in substance, and nothing that only moved."""

import pytest

SOURCE = (
    "The lake holds 120 otters. They eat 40% of the crayfish. The first dam was built in 1962. "
    "Their holts lie under alder roots along the northern shore. The bay holds 300 seals."
)
NOTES = (
    '\n\n[^1]: [[Source - Survey]] "The lake holds 120 otters"'
    '\n[^2]: [[Source - Survey]] "holts lie under alder roots"'
    "\n[^3]: [[Source - Survey]]"
)
OTTERS = "The lake is home to 120 otters.[^1]"
HOLTS = "They make their holts under the roots of alders, on the shore that faces north.[^2]"
DAM = "People built the first dam of the valley in 1962.[^3]"
BODY = f"## Numbers\n\n{OTTERS}\n\n## Habits\n\n{HOLTS}\n\n{DAM}"
PATH = "kb/concepts/Otter.md"


@pytest.fixture(scope="module")
def model(new_wiki):
    wiki = new_wiki()
    wiki.source("Survey", SOURCE)
    wiki.page("Otter", BODY + NOTES)
    wiki.page("Seal", "Seals are no kin of the [[Otter]], and they keep to the salt water.")
    wiki.publish()
    return wiki


@pytest.fixture
def wiki(model):
    model.git("reset", "-q", "--hard", "origin/main")
    model.git("clean", "-qfd", "kb", "raw")
    return model


def attention(wiki):
    return wiki.json("review")["attention"]


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("to 120 otters", "to 210 otters", ["figure changed", "doubtful claim"]),
        ("is home to 120", "now shelters some 300", ["figure changed", "doubtful claim"]),
        ("in 1962", "in 1926", ["figure changed", "doubtful claim"]),
        ("to 120 otters", "to 120\notters", []),
        ("the roots of alders", "alder trees", []),
        (f"{HOLTS}\n\n", "", ["claim removed"]),
        (f"{HOLTS}\n\n", "The bay next to it is home to 300 seals.[^3]\n\n", ["claim removed"]),
        ("north.[^2]", "north.", ["citation dropped"]),
        ("alders, on the shore that faces north.[^2]", "alders. The shore faces north.[^2]", []),
        (f"\n\n{DAM}", f"\n\n{DAM} It cost $5 million.[^3]", ["doubtful claim"]),
    ],
)
def test_an_edit_is_told_by_what_it_does_to_the_claims(wiki, old, new, kinds):
    wiki.edit(PATH, old, new)
    assert [each["kind"] for each in attention(wiki)] == kinds


def test_a_changed_figure_is_shown_beside_the_old_one(wiki):
    wiki.edit(PATH, "to 120 otters", "to 210 otters")
    assert attention(wiki)[0]["detail"] == 'line 8, 120 -> 210: "The lake is home to 210 otters."'


def test_figures_that_change_places_have_changed(new_wiki):
    wiki = new_wiki()
    wiki.source("Survey", SOURCE)
    wiki.page("Otter", f"Their number rose from 120 to 300.[^3]{NOTES}")
    wiki.publish()
    wiki.edit(PATH, "120 to 300", "300 to 120")
    assert [each["kind"] for each in attention(wiki)] == ["figure changed"]


def test_a_figure_that_comes_with_new_evidence_is_an_ordinary_edit(wiki):
    wiki.source("Recount", "The lake holds 150 otters.")
    wiki.edit(PATH, "to 120 otters", "to 150 otters")
    wiki.edit(PATH, 'Survey]] "The lake holds 120', 'Recount]] "The lake holds 150')
    assert attention(wiki) == []


def test_moves_and_renames_need_no_attention(wiki):
    wiki.page("Otter", f"## Numbers\n\n{OTTERS}{NOTES}")
    wiki.page("Holt", f"{DAM}\n\n{HOLTS}{NOTES}".replace("[^", "[^n"))
    wiki.run("mv", "Otter", "Lutra")
    wiki.run("mv", "Source - Survey", "Source - Census")
    wiki.run("mv", "raw/survey.txt", "census")
    review = wiki.json("review")
    assert [each for each in review["attention"] if each["kind"] != "deleted"] == []
    assert not any(review["claims"].values())


@pytest.mark.long
def test_a_month_is_ranked_and_bounded_and_a_flood_hides_no_other_kind(new_wiki):
    wiki = new_wiki()
    wiki.source("Survey", SOURCE)
    wiki.page("Otter", BODY + NOTES)
    wiki.page("Twin", f"{OTTERS}{NOTES}")
    wiki.page("Stub", "A few words that will be merged into another page before long.")
    start = wiki.publish()["commit"]
    wiki.run("mv", "Otter", "Lutra")
    wiki.run("merge", "Stub", "Twin")
    wiki.publish()
    wiki.page("Lutra", f"{DAM}\n\n" + "\n\n".join(f"Filler {n}x." for n in range(90)) + NOTES)
    for number in range(60):
        wiki.page(f"Guess {number}", f"The river holds {1000 + number} eels.[^3]{NOTES}")
    wiki.publish_approved()
    review = wiki.json("review", "--since", start)
    assert (review["publishes"], review["approved"]) == (2, 1)
    assert review["attention_counts"] == {
        "doubtful claim": 60,
        "claim removed": 1,
        "lost much text": 1,
    }
    assert len(review["attention"]) == 40
    removed = {"kind": "claim removed", "path": "kb/concepts/Lutra.md", "detail": f'"{HOLTS[:-4]}"'}
    assert review["attention"][-2] == removed
    text = wiki.run("review", "--since", start).out
    assert "22 more of 'doubtful claim'" in text and len(text) < 25_000
    page = wiki.root.parent / "month.html"
    wiki.run("review", "--since", start, "--limit", 0, "--html", page)
    assert "Guess 59" in page.read_text() and "--mark-seen" in page.read_text()
