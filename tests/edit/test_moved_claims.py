"""Moving or merging text gives no claim a source that nobody gave for it."""

import pytest

COMMANDS = [("mv", "Otter#Diet", "Seal"), ("merge", "Otter", "Seal")]
DIET = "## Diet\n\nOtters eat 25 whales. They fly.\n\n- Otters sing.[^1]\n\n[^1]: Or hum."
UNSOURCED = dict.fromkeys(["Otters eat 25 whales.", "They fly.", "Otters sing."], "uncited")
WAYS_TO_CITE_A_PAGE = [
    ("", {"sources": "[raw/a.txt]"}),
    ("", {"source": "raw/a.txt"}),
    ("\n\n## Sources\n\n- raw/a.txt", {}),
]


@pytest.fixture(autouse=True)
def source(wiki):
    wiki.write("raw/a.txt", "Seals eat 25 fish.")


def supports(wiki, *arguments):
    return {claim["text"]: claim["support"] for claim in wiki.json("claims", *arguments)["claims"]}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("ending", "fields"), WAYS_TO_CITE_A_PAGE)
def test_uncited_text_stays_uncited_in_a_page_with_sources(wiki, command, ending, fields):
    wiki.page("Otter", DIET)
    wiki.page("Seal", f"Seals eat 25 fish.{ending}", **fields)
    assert "3 claims had no source" in wiki.run(*command).out
    assert supports(wiki, "Seal") == {"Seals eat 25 fish.": "cited", **UNSOURCED}
    assert sum(wiki.json("claims", "--source", "raw/a.txt")["counts"].values()) == 1


@pytest.mark.parametrize(("ending", "fields"), WAYS_TO_CITE_A_PAGE)
def test_a_page_that_is_merged_in_lends_its_sources_to_no_other_claim(wiki, ending, fields):
    wiki.page("Otter", DIET)
    wiki.page("Seal", f"Seals eat 25 fish.{ending}", **fields)
    wiki.run("merge", "Seal", "Otter")
    assert supports(wiki, "Otter") == {"Seals eat 25 fish.": "cited", **UNSOURCED}


@pytest.mark.parametrize("onward", ["Walrus", "A New Page"])
@pytest.mark.parametrize(("ending", "fields"), WAYS_TO_CITE_A_PAGE)
def test_moved_text_keeps_its_pages_source_however_that_was_named(wiki, onward, ending, fields):
    wiki.page("Seal", f"## Diet\n\nSeals eat 25 fish.{ending}", **fields)
    wiki.page("Walrus", "They fly.")
    wiki.run("mv", "Seal#Diet", onward)
    assert supports(wiki, "--source", "raw/a.txt") == {"Seals eat 25 fish.": "cited"}
    assert wiki.read(f"kb/concepts/{onward}.md").count("a.txt") == 1


@pytest.mark.parametrize("onward", ["Walrus", "A New Page"])
def test_it_stays_uncited_when_it_moves_on(wiki, onward):
    wiki.page("Otter", DIET)
    wiki.page("Seal", "Seals eat 25 fish.", sources="[raw/a.txt]")
    wiki.page("Walrus", "They fly.")
    wiki.run("mv", "Otter#Diet", "Seal")
    wiki.run("mv", "Seal#Diet", onward)
    assert supports(wiki, onward) == UNSOURCED
    assert "(uncited)" not in wiki.read("kb/concepts/Seal.md")


def test_a_claim_that_was_noted_as_uncited_can_be_cited(wiki):
    wiki.page("Seal", "Seals eat 25 fish.[^1]\n\n[^1]: (uncited)", sources="[raw/a.txt]")
    (claim,) = wiki.json("claims", "Seal")["claims"]
    assert claim["support"] == "uncited"
    wiki.apply({"cite": claim["id"], "source": "raw/a.txt", "quotation": "Seals eat 25 fish"})
    assert supports(wiki, "Seal") == {"Seals eat 25 fish.": "quoted"}


@pytest.mark.parametrize(("ending", "fields"), WAYS_TO_CITE_A_PAGE[1:])
def test_a_dropped_claim_is_named_however_its_source_was(wiki, ending, fields):
    wiki.page("Seal", f"Seals eat 25 fish.{ending}", **fields)
    assert '"Seals eat 25 fish." (a.txt)' in wiki.run("rm", "Seal").out


def test_a_section_of_a_sources_page_goes_on_citing_that_source(wiki):
    wiki.source("Notes", "Seals eat 25 fish.")
    wiki.apply({"append": "Source - Notes#Diet", "body": "Seals eat 25 fish."})
    wiki.run("mv", "Source - Notes#Diet", "Seal")
    assert wiki.read("kb/concepts/Seal.md").count('sources: ["[[Source - Notes]]"]') == 1
