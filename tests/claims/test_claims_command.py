"""`claims`, and the edits that go with it."""

import pytest

CENSUS = """We walked the Tay in spring. The count came to 1,200 otters.
Beavers were seen at three dams. One keeper said "never" to [[all]] that, and 65.99% agreed.
"""


@pytest.fixture
def counted(wiki):
    wiki.source("Census", CENSUS)
    return wiki


def claims(wiki, *arguments):
    return wiki.json("claims", *arguments)["claims"]


def cite(claim, quotation="The count came to 1,200 otters", **more):
    return {"cite": claim["id"], "source": "Census", "quotation": quotation, **more}


def test_filters_narrow_the_list_and_a_limit_leaves_the_counts_complete(counted):
    counted.page("A", "It has 1.2k otters ([[Source - Census]]). It is wide. It is 140% full.")
    counted.page("B", "There are 1200\notters. Forty agree, or 40 percent. It is 40 km long.")

    def texts(*arguments):
        return [claim["text"][:12] for claim in claims(counted, *arguments)]

    assert texts("--matching", "1,200") == ["It has 1.2k ", "There are 12"]
    assert texts("--matching", "40%") == ["Forty agree,"]
    assert texts("--matching", "IS WIDE") == ["It is wide."]
    assert texts("--source", "Census") == texts("--support", "cited") == ["It has 1.2k "]
    assert texts("A", "--support", "uncited") == ["It is wide.", "It is 140% f"]
    cut = counted.json("claims", "--limit", "1")
    assert (len(cut["claims"]), cut["total"]) == (1, 6)
    assert cut["counts"] == {
        "confirmed": 0,
        "stated": 0,
        "quoted": 0,
        "cited": 1,
        "doubtful": 0,
        "uncited": 5,
    }
    assert "quoted, cited" in counted.run("claims", "--support", "true", code=2).err


@pytest.mark.parametrize("other_sources", [0, 10])
def test_an_uncited_wiki_gets_quotations_in_two_calls(counted, other_sources):
    for number in range(other_sources):
        counted.write(f"raw/other-{number}.txt", f"Voles dig burrow {number}.")
    counted.page("Tay", "It has 1.2k otters. Beavers built dams.\n\n- A keeper said never.\n- Xyz.")
    listed = claims(counted, "--support", "uncited", "--suggest")
    assert listed[0]["suggestions"][0] == {
        "source": "Source - Census",
        "quotation": "The count came to 1,200 otters.",
        "place": "line 1",
    }
    assert listed[3]["suggestions"] == []
    edits = [cite(claim, claim["suggestions"][0]["quotation"]) for claim in listed[:3]]
    assert not [f for f in counted.apply(*edits)["findings"] if f["severity"] == "error"]
    assert [(claim["id"], claim["support"]) for claim in claims(counted)] == [
        (claim["id"], "quoted" if claim["suggestions"] else "uncited") for claim in listed
    ]


def test_a_pages_own_sources_are_suggested_first(counted):
    counted.source("Guide", "The river has many otters, it is said.")
    counted.page("Tay", "The river has many otters.", sources="[Source - Census]")
    offers = claims(counted, "Tay", "--suggest")[0]["suggestions"]
    assert (offers[0]["source"], offers[-1]["source"]) == ("Source - Census", "Source - Guide")


def test_cite_adds_a_mark_and_a_footnote_and_nothing_else(counted):
    head = "---\r\ntype: concept\r\ntitle: T\r\nupdated: DATE\r\n---\r\n"
    body = "Many.{} Few.[^1]\r\n\r\n| A | B |\r\n|-|-|\r\n| x | y{} |\r\n\r\n[^1]: A remark.\r\n"
    counted.write("kb/T.md", head + body.format("", ""))
    many, _, row = claims(counted, "T")
    words = 'said "never" to [[all]] that'
    counted.apply(cite(many), cite(many), cite(row, words))
    assert counted.read("kb/T.md").partition("\r\n---\r\n")[2] == body.format("[^2]", "[^3]") + (
        '[^2]: [[Source - Census]] "The count came to 1,200 otters"\r\n'
        '[^3]: [[Source - Census]] "said "never" to \\[[all]] that"\r\n'
    )
    assert [claim["support"] for claim in claims(counted, "T")] == ["cited", "uncited", "quoted"]


def test_cite_refuses_what_it_cannot_do_rightly(counted):
    counted.page("A", "Many.\n\nMany.")
    counted.page("B", "Many.")
    claim, before = claims(counted)[0], counted.contents()
    for edit, code, shown in [
        (cite(claim), "ambiguous-claim", "kb/concepts/A.md:8"),
        (cite(claim, page="A"), "ambiguous-claim", "2 claims"),
        (cite({"id": "c123"}), "no-such-claim", "c123"),
        (cite(claim, "came to 2,100 otters", page="B"), "quote-not-found", "1,200 otters"),
        (cite(claim, page="B", source="A"), "not-a-source", "A.md"),
    ]:
        error = counted.apply(edit, code=2)["error"]
        assert error["code"] == code and shown in error["message"]
    assert counted.contents() == before
    # The first edit adds a date, and the second one's line is still that of the listing.
    counted.apply(cite(claim, page="A", line=6), cite(claim, "the Tay", page="A", line=8))
    assert [c["citations"][0]["quotation"][:7] for c in claims(counted, "A")] == [
        "The cou",
        "the Tay",
    ]


def test_an_edit_that_changes_a_figure_names_the_claims_that_still_state_it(wiki):
    wiki.page("Model", "The model scores 65.99% on 1,200 tasks.")
    wiki.page("Aside", "Turnout was 65,99 %. It is 65.99 km away. We had 1.2k tasks.")
    wiki.page("Survey", "Text.\n\n- The model scores\n  65.99 percent.")
    changed = wiki.apply({"replace": "Model", "body": "The model scores 66.04% on 1,200 tasks."})
    assert [(each["path"][12:], each["line"], each["text"]) for each in changed["same_figure"]] == [
        ("Survey.md", 8, "The model scores 65.99 percent."),
        ("Aside.md", 6, "Turnout was 65,99 %."),
    ]
    reworded = wiki.apply({"replace": "Model", "body": "On 1200 tasks it gets 66.04%."})
    assert reworded["same_figure"] == []
    removed = wiki.apply({"replace": "Model", "body": "It gets 66.04%."})
    assert [each["text"] for each in removed["same_figure"]] == ["We had 1.2k tasks."]


def test_a_review_counts_new_claims_and_shows_each_beside_its_evidence(counted):
    counted.page("Tay", "It is old.")
    counted.publish()
    notes = '[^1]: [[Source - Census]] "came to 1,200 otters"\n[^2]: [[Source - Census]] (derived)'
    counted.page("Tay", f"It is old. It has 2,100 otters.[^1] That is 600 pairs.[^2]\n\n{notes}")
    review = counted.json("review", "--html", "work/review.html")
    assert review["claims"] == {
        "confirmed": 0,
        "stated": 0,
        "quoted": 0,
        "cited": 1,
        "doubtful": 1,
        "uncited": 0,
    }
    assert [each["kind"] for each in review["attention"]] == ["doubtful claim", "derived figure"]
    for shown in (counted.run("review").out, counted.read("work/review.html")):
        for part in ("It has 2,100 otters.", "in spring. The count", "its figures derived"):
            assert part in shown


def test_a_pointer_cites_for_the_claim_before_it_and_is_no_part_of_it(counted):
    note = '\n\n[^1]: [[Source - Census]] "The count came to 1,200 otters"'
    counted.page("Plain", f"The count came to 1,200 otters.[^1]{note}")
    counted.page("Pointing", f"The count came to 1,200 otters.[^1] See [[Census 2021]].{note}")
    counted.page("Citing", "The count came to 1,200 otters. See [[Source - Census]].")
    (plain,), (pointing,), (citing,) = (claims(counted, p) for p in ("Plain", "Pointing", "Citing"))
    assert plain["id"] == pointing["id"] == citing["id"]
    assert (pointing["text"], pointing["support"]) == (plain["text"], "quoted")
    assert citing["support"] == "cited"
