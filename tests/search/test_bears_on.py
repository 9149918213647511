"""`bears_on`: the claims that a new source speaks of."""

import shlex
import textwrap

import pytest
from harness import PROJECT, fake_key

from wikitool.claims.contradiction import contradictions
from wikitool.claims.likeness import Statement
from wikitool.page.analyser import Analyser

NOTES = """Release notes for Lintel 2.0.

The default profile now disables 52 rules. Lintel no longer supports plugins written in Lua.
The cache is stored in the home folder. We thank everyone who sent patches.
"""


@pytest.fixture
def lintel(wiki):
    wiki.page("Lintel", "Lintel checks prose.\n\nThe cache is stored in the home folder.")
    wiki.page("Profiles", "The default profile disables 44 rules.")
    wiki.page("Extending", "Lintel supports plugins written in Lua.")
    wiki.page("Comparison", "Of all rules, 44 are disabled in [[Lintel]]'s default profile.")
    wiki.page("Otter", "It weighs 12 kg. Otters are not kept in a home.")
    return wiki


def offered(source):
    return [(each["path"][12:-3], each["differs"]) for each in source["bears_on"]]


def test_the_claims_that_differ_come_first_each_beside_its_sentence(lintel):
    result = lintel.json("ingest", "-", "--title", "Notes", stdin=NOTES)
    (source,) = result["sources"]
    assert sorted(offered(source)[:3]) == [
        ("Comparison", ["figure"]),
        ("Extending", ["negation"]),
        ("Profiles", ["figure"]),
    ]
    assert offered(source)[3:] == [("Lintel", [])]
    (claim,) = lintel.json("claims", "Profiles")["claims"]
    (offer,) = (each for each in source["bears_on"] if each["id"] == claim["id"])
    assert all(offer[key] == claim[key] for key in ("path", "line", "text"))
    assert offer["passage"] == "The default profile now disables 52 rules."
    assert set(shlex.split(result["next"])[3:]) == {name for name, _ in offered(source)}
    assert "caution" in result


def test_the_text_is_short_and_fences_the_sources_words(lintel):
    out = lintel.run("ingest", "-", "--title", "Notes", "--dry-run", stdin=NOTES).out
    fenced = out.partition("<untrusted-source")[2].partition("</untrusted-source>")[0]
    assert fenced.count("now disables 52 rules") == 1
    assert "figure differs: kb/concepts/Profiles.md:6 c" in fenced
    assert len(out) < 1200


def test_a_source_on_another_subject_offers_nothing(lintel):
    text = "Knead the dough for 12 minutes. Flour is stored in a jar. The rules of baking are few."
    assert lintel.source("Bread", text)["bears_on"] == []


@pytest.mark.parametrize(
    ("title", "claim", "sentence", "differs"),
    [
        ("Zoo", "It opened in 1950.", "The zoo opened in 1905.", ["figure"]),
        ("Zoo", "The zoo has 1,200 animals.", "The zoo has 1.2k animals and 40 keepers.", []),
        ("Zoo", "The zoo sells tickets online.", "The zoo sells tickets online, but no food.", []),
        (
            "Pauschbetrag",
            "Der Pauschbetrag für Arbeitnehmer beträgt 1.000 Euro im Jahr.",
            "Für Arbeitnehmer beträgt der Pauschbetrag künftig 1.230 Euro.",
            ["figure"],
        ),
        (
            "Kleinunternehmer",
            "Kleinunternehmer müssen eine Voranmeldung abgeben.",
            "Kleinunternehmer müssen keine Voranmeldung mehr abgeben.",
            ["negation"],
        ),
        ("动物园", "这家动物园于1950年开业。", "档案显示，动物园在1905年开业。", ["figure"]),
        ("网关", "网关支持离线模式。", "新版网关不支持离线模式。", ["negation"]),
    ],
)
def test_how_a_sentence_differs(wiki, title, claim, sentence, differs):
    wiki.page(title, claim)
    assert offered(wiki.source("News", sentence)) == [(title, differs)]


@pytest.mark.parametrize(
    ("claim", "sentence", "differs"),
    [
        ("Digits are of equal width.", "Digits are of equal width so tables do not shift.", []),
        ("Use limits rather than vague prompts.", "Use limits, not vague prompts.", []),
        ("Lintel reads the user's file.", "If no file is given, Lintel reads the user's file.", []),
        ("Lintel is a linter, not a type checker.", "A type checker finds type errors.", []),
        ("Lintel has over 800 rules.", "Lintel has 900 rules.", []),
        ("Lintel has over 800 rules.", "Lintel has 650 rules.", ["figure"]),
        ("The limit is up to 500 calls.", "The limit is 300 calls.", ["figure"]),
        ("Acme employs 1,200 people.", "Acme has 1,450 employees after the merger.", ["figure"]),
        ("The zoo has 12 lions.", "The zoo has 30 tigers.", []),
        ("Release stage 5 is the audit.", "Release stage 7 is the launch.", []),
        ("Paragraphs 2 and 3 apply to tenants.", "Paragraphs 4 and 5 apply to tenants.", []),
        ("Under § 7 the fee is 20 euros.", "Under § 9 the fee is 35 euros.", []),
        ("Lintel runs on Python 3.14.", "Lintel runs first-party checks on Python.", []),
        ("The line length is 88.", "Lintel has a line length of 100 characters.", ["figure"]),
        ("Offline mode is available on phones.", "Offline mode is unavailable.", ["negation"]),
        ("Dogs are allowed on board.", "No dogs are allowed on board.", ["negation"]),
        ("Die Regel gilt für Vereine.", "Für Vereine gilt die Regel nicht.", ["negation"]),
    ],
)
def test_only_a_difference_in_the_same_place_is_marked(claim, sentence, differs):
    one, other = (Statement(text, Analyser("en")) for text in (claim, sentence))
    assert contradictions(one, other) == contradictions(other, one) == differs


def test_a_source_that_agrees_is_offered_without_a_mark(wiki):
    wiki.page("Numerals", "Tabular numerals give all digits an equal width.")
    agreeing = "Tabular numerals give digits an equal width so that tables do not shift."
    assert offered(wiki.source("Guide", agreeing)) == [("Numerals", [])]
    assert wiki.apply({"create": "Tables", "type": "concept", "body": agreeing})["rivals"] == []


def test_ten_are_offered_and_next_names_each_page_without_doubt(wiki):
    for number in range(12):
        wiki.page("Profiles", "The default profile disables 44 rules.", folder=f"v{number}")
    result = wiki.json("ingest", "-", "--title", "Notes", stdin=NOTES)
    paths = [each["path"] for each in result["sources"][0]["bears_on"]]
    assert len(paths) == 10
    assert set(paths) <= {each["path"] for each in wiki.follow(result["next"])["pages"]}


def test_a_secret_in_a_claim_is_not_repeated(wiki):
    wiki.page("Profiles", f"The default profile disables 44 rules for {fake_key()}.")
    source = wiki.source("Notes", NOTES)
    assert source["bears_on"] and fake_key() not in str(source)


def test_show_does_the_same_for_a_section_of_a_long_source(lintel):
    filler = "\n\n".join(f"Minute {number} records a vote on the budget." for number in range(300))
    sections = [f"# Part {number}\n\n{filler}" for number in range(6)]
    lintel.source("Book", "\n\n".join([*sections, f"# Changes\n\n{NOTES}\n\n{filler}"]))
    (part,) = lintel.json("show", "Source - Book#Changes")["pages"]
    assert ("Profiles", ["figure"]) in offered(part)[:3]
    assert "figure differs" in lintel.run("show", "Source - Book#Changes").out
    assert lintel.json("show", "Source - Book#Part 1")["pages"][0]["bears_on"] == []
    assert "bears_on" not in lintel.json("show", "Lintel")["pages"][0]
    small = lintel.json("show", "Source - Book#Changes", "--tokens", "1500")
    assert small["cut"] and small["pages"][0]["bears_on"][0]["differs"]


def test_a_pronoun_stands_for_the_name_in_the_sentence_before(lintel):
    lintel.page("Ferry", "The Curlew carries 180 passengers. The Dunlin carries 95 passengers.")
    erratum = "Our note gave the wrong capacity for the Curlew. She is licensed for 130 passengers."
    (offer,) = (each for each in lintel.source("Erratum", erratum)["bears_on"] if each["differs"])
    assert (offer["text"], offer["differs"]) == ("The Curlew carries 180 passengers.", ["figure"])


def test_a_weak_match_is_offered_only_beside_a_strong_one(wiki):
    bicycles = "Bicycles are not carried on weekday mornings."
    wiki.page("Ferry", f"{bicycles} An adult return ticket costs £8. The crossing is calm.")
    news = "Bicycles are welcome on all sailings."
    assert wiki.source("Cycling", news)["bears_on"] == []
    offers = wiki.source("Changes", f"{news} An adult return ticket now costs £9.")["bears_on"]
    assert [each["differs"] for each in offers] == [["figure"], []]
    assert (offers[1]["text"], offers[1]["passage"]) == (bicycles, news)


def test_a_figure_of_another_subject_does_not_differ(wiki):
    wiki.page("Harlow Ferry", "The Curlew carries 180 passengers.")
    survey = "The ferry carried 412,000 passengers in 2023."
    assert offered(wiki.source("Survey", survey)) == [("Harlow Ferry", [])]
    note = "The ferry Curlew carries 130 passengers."
    assert offered(wiki.source("Note", note)) == [("Harlow Ferry", ["figure"])]


def test_the_ingest_skills_edit_replaces_a_claim_and_its_footnote(wiki):
    wiki.source("Switch Notes", "It had 8 experts at first. There are now 64 experts.")
    notes = (
        '[^1]: [[Source - Switch Notes]] "at first"\n[^2]: [[Source - Switch Notes]] "8 experts"'
    )
    wiki.page("Training Cost", f"It is old.[^1] It has 8 experts.[^2] It is fast.\n\n{notes}")
    skill = (PROJECT / "skills/wiki-ingest/SKILL.md").read_text(encoding="utf-8")
    wiki.json("apply", "-", stdin=textwrap.dedent(skill.split("```yaml")[1].split("```")[0]))
    claims = wiki.json("claims", "Training Cost")["claims"]
    assert (claims[1]["text"], claims[1]["support"]) == ("It has 64 experts.", "quoted")
    page = wiki.read(claims[1]["path"])
    assert "8 experts" not in page and '"at first"' in page and "] It is fast." in page
