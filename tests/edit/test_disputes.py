"""Disputes: the callout, the edit that makes one, and what its readers get."""

import pytest
from harness import page

from wikitool import Wiki
from wikitool.claims.claim import claims_in
from wikitool.claims.disputes import dispute_counts
from wikitool.page.model import parse

ZOO = "kb/concepts/Zoo.md"
FLYER = '[^1]: [[Source - Flyer]] "opened in 1950"'
RIVAL = 'The zoo opened in 1905.[^1]\n\n[^1]: [[Source - Deed]] "opened in 1905"'


@pytest.fixture
def zoo(wiki):
    wiki.source("Flyer", "The zoo is small, and opened in 1950. It has otters.")
    wiki.source("Deed", "The zoo opened in 1905.")
    return wiki


def disputed(wiki, words="1950", rival=RIVAL, code=0):
    claim = next(each for each in wiki.json("claims", "Zoo")["claims"] if words in each["text"])
    return wiki.apply({"dispute": claim["id"], "body": rival}, code=code)


def body_of(wiki):
    return parse(wiki.read(ZOO)).body


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("Before.\n> [!disputed]\n> - One.\n> - Two.\n\nAfter.", ["One.", "Two."]),
        ("> [!Contradiction]- Dates\n> One.\n>\n> Two.\n# Next\nAfter.", ["One.", "Two."]),
        (">[!conflict]\r\n> One runs\r\non. Two.\r\n- After", ["One runs on.", "Two."]),
        ("> [!note]\n> Before.\n> > [!disputed]\n> > One.\n>\n> After.", ["One."]),
        ("```\n> [!disputed]\n```\n> After.", []),
        ("> [!conflicts-of-interest]\n> After.", []),
    ],
)
def test_the_claims_in_a_callout_are_disputed_and_no_others(body, texts):
    assert [claim.text for claim in claims_in(parse(body)) if claim.dispute] == texts


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It opened in 1950.[^1]", "> [!disputed]\n> - It opened in 1950.[^1]\n> - RIVAL"),
        (
            "# Zoo\nIt is small. It opened\nin 1950.[^1] It has otters.\nThey swim.",
            "# Zoo\nIt is small.[^1]\n\n> [!disputed]\n> - It opened in 1950.[^1]\n> - RIVAL\n\n"
            "It has otters.\nThey swim.",
        ),
        (
            "It opened in 1950.\nIt has otters.[^1]",
            "> [!disputed]\n> - It opened in 1950.[^1]\n> - RIVAL\n\nIt has otters.[^1]",
        ),
        (
            "1. Small\n2. Opened in 1950[^1] ^year\n3. Otters",
            "1. Small\n\n> [!disputed]\n> - Opened in 1950[^1] ^year\n> - RIVAL\n\n3. Otters",
        ),
        (
            "- Past\n  - Opened in 1950[^1]\n- Otters",
            "- Past\n\n  > [!disputed]\n  > - Opened in 1950[^1]\n  > - RIVAL\n\n- Otters",
        ),
        (
            "| Event | Year |\n|---|---|\n| Opened | 1950[^1] |\n| Otters | soon |",
            "| Event | Year |\n|---|---|\n| Otters | soon |\n\n> [!disputed]\n> | Event | Year |\n"
            "> |---|---|\n> | Opened | 1950[^1] |\n>\n> - RIVAL",
        ),
        (
            "> [!note]\n> It opened in 1950.[^1] It has otters.",
            "> [!note]\n>\n> > [!disputed]\n> > - It opened in 1950.[^1]\n> > - RIVAL\n>\n"
            "> It has otters.",
        ),
        (
            "> [!conflict] Year\n> - It opened in 1950.[^1]\n> - It never opened.",
            "> [!conflict] Year\n> - It opened in 1950.[^1]\n> - It never opened.\n> - RIVAL",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_dispute_stands_where_the_claim_stood(zoo, before, after, newline):
    zoo.write(ZOO, page("Zoo", f"{before}\n\n{FLYER}").replace("\n", newline))
    disputed(zoo)
    after = after.replace("RIVAL", "The zoo opened in 1905.[^2]")
    notes = f'{FLYER}\n[^2]: [[Source - Deed]] "opened in 1905"'
    assert body_of(zoo) == f"{after}\n\n{notes}\n".replace("\n", newline)


@pytest.mark.parametrize("citation", ["([[Source - Flyer]])", "^[flyer.txt]"])
def test_a_sentence_keeps_the_link_that_cited_it(zoo, citation):
    zoo.page("Zoo", f"It is small. It opened in 1950. It has otters {citation}.")
    disputed(zoo)
    claims = zoo.json("claims", "Zoo")["claims"]
    cited = [each["citations"][0]["source"][9:] for each in claims]
    assert cited == ["Flyer", "Flyer", "Deed", "Flyer"]


def test_a_side_may_have_several_sentences(zoo):
    zoo.page("Zoo", f"It opened in 1950.[^1]\n\n{FLYER}")
    rival = RIVAL.replace("[^1]\n", "[^1] The deed is lost. Nobody has a copy.[^1]\n")
    assert not disputed(zoo, rival=rival)["notes"]
    side = "> - The zoo opened in 1905.[^2] The deed is lost. Nobody has a copy.[^2]\n"
    assert body_of(zoo).startswith(f"> [!disputed]\n> - It opened in 1950.[^1]\n{side}")
    assert "already" in disputed(zoo, rival=rival)["summary"][0]


def test_a_new_callout_with_one_side_is_pointed_out(zoo):
    zoo.page("Zoo", "It opened in 1950.")
    (note,) = zoo.apply({"append": "Zoo", "body": "> [!disputed]\n> Or 1905. Who knows."})["notes"]
    assert "has one side" in note
    assert not zoo.apply({"append": "Zoo", "body": "It has otters."})["notes"]


def test_every_reader_sees_both_sides(zoo):
    zoo.page("Zoo", f"It has otters.\n\nIt opened in 1950.[^1]\n\n{FLYER}")
    disputed(zoo)
    written = zoo.read(ZOO)
    assert "already" in disputed(zoo)["summary"][0] and zoo.read(ZOO) == written
    flags = [each.get("disputed") for each in zoo.json("claims", "Zoo")["claims"]]
    assert flags == [None, True, True]
    assert ", disputed: It opened in 1950." in zoo.run("claims", "Zoo").out
    sides = zoo.json("claims", "Zoo")["claims"][1:]
    assert [(each["text"], each["citations"][0]["source"]) for each in sides] == [
        ("It opened in 1950.", "Source - Flyer"),
        ("The zoo opened in 1905.", "Source - Deed"),
    ]
    assert "\n> [!disputed]\n" in written
    assert dispute_counts(Wiki(zoo.root).snapshot()) == {ZOO: 1}
    zoo.publish()


@pytest.mark.parametrize(
    ("body", "rival", "code"),
    [
        ("It opened in 1950.", "", "bad-edit"),
        ("It opened in 1950.", "It opened in 1950.", "bad-edit"),
        ("It opened in 1950.", "> [!disputed]\n> It never opened.", "bad-edit"),
        ("- It opened in 1950.\n    - In spring", RIVAL, "cannot-edit"),
        ("**It is small. It opened in 1950.**", RIVAL, "cannot-edit"),
    ],
)
def test_what_cannot_be_disputed_is_left_alone(zoo, body, rival, code):
    zoo.page("Zoo", body)
    assert disputed(zoo, rival=rival, code=2)["error"]["code"] == code
    assert zoo.read(ZOO) == page("Zoo", body)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_context_gives_all_sides_or_none(wiki, newline):
    filler = "The clerk wrote a long and winding account of the matter. " * 16
    sides = f"> - The zoo opened in 1950. {filler}\n>\n> - {filler}The deed says 1905."
    body = f"The zoo has otters.\n\n> [!disputed]\n{sides}\n\nIt closes at dusk."
    wiki.write(ZOO, page("Zoo", body).replace("\n", newline))
    seen = set()
    for tokens in (500, 650, 800, 1000, 2000):
        found = wiki.json("context", "zoo opened 1950", "--tokens", tokens)
        passages = [each for excerpt in found["pages"] for each in excerpt["passages"]]
        whole = [each["text"] for each in passages if each.get("disputed")]
        assert whole in ([], [f"> [!disputed]\n{sides}"])
        assert whole or (found["cut"] and passages and "clerk" not in str(passages))
        seen.add(bool(whole))
    assert seen == {True, False}
