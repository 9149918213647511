"""The same words in two places are two claims, and a sample's lost claims are not forgotten."""

import pytest
from audit_readers import audit_all, fill, real_keys

OPENED = "It opened in 1950."


@pytest.fixture
def guide(wiki):
    wiki.write("raw/guide.txt", f"The zoo is small. {OPENED} The museum is older.\n")
    return wiki


def page(wiki, name, body):
    wiki.page(name, body, sources="[guide.txt]")


def real_items(wiki):
    return [item for item in wiki.json("audit")["items"] if item["key"] in real_keys(wiki)]


def test_a_reader_gets_the_headings_above_a_claim_and_each_twin_under_them(guide):
    parts = (f"## {name}\n\n### History\n\n{OPENED}\n" for name in ("Zoo", "Museum"))
    page(guide, "Town", "# Our town\n\n" + "\n".join(parts))
    headings = sorted(item["heading"] for item in real_items(guide))
    assert headings == ["Museum > History", "Zoo > History"]


def test_a_repeated_sentence_is_read_for_each_thing_that_it_refers_to(guide):
    page(guide, "Town", f"The zoo is small. {OPENED}\n\nThe museum is older. {OPENED}\n")
    contexts = sorted(item["context"] for item in real_items(guide) if item["claim"] == OPENED)
    assert contexts == ["The museum is older.", "The zoo is small."]


def test_mending_a_samples_claims_unread_does_not_flatter_the_estimate(wiki):
    names = fill(wiki, 10)
    for name in names:
        wiki.edit(f"kb/concepts/{name}.md", "is run by", "is never run by")
    wiki.json("audit", "--sample", 30)
    for name in names:
        wiki.edit(f"kb/concepts/{name}.md", "is never run by", "is run by")
    audit_all(wiki)
    estimate = wiki.json("audit", "--report")["estimate"]
    assert (estimate["sample"], estimate["wrong"], estimate["lost"]) == (20, 0, 10)
    assert estimate["high"] > 10 / 30
    assert "10 more changed unread" in wiki.run("status").out


SMALL = "The zoo is small."


@pytest.mark.parametrize(
    ("body", "old", "new", "support"),
    [
        (f"{SMALL} {OPENED}", "The zoo", "The museum", "cited"),
        (f"{SMALL} {OPENED}", f"{SMALL} ", "", "cited"),
        (f"{SMALL} {OPENED}", SMALL, f"{SMALL} The museum is older.", "cited"),
        (OPENED, OPENED, f"The museum is older. {OPENED}", "cited"),
        (f"## Zoo\n\n{OPENED}", "Zoo", "Harbour", "cited"),
        (OPENED, OPENED, f"## Harbour\n\n{OPENED}", "cited"),
        ("## Zoo\n\n### History\n\n- opened in 1950", "Zoo", "Harbour", "cited"),
        ("## Notes\n\n- opened in 1950", "Notes", "The museum", "cited"),
        (f"{SMALL} {OPENED}", "zoo is", "*zoo*\nis", "confirmed"),
        (f"{SMALL} {OPENED}", SMALL, f"The museum is older. {SMALL}", "confirmed"),
        (f"## Notes\n\n{SMALL} {OPENED}", "Notes", "Summary", "confirmed"),
        (f"## Zoo\n\n{OPENED}", "## Zoo", "### The **zoo**", "confirmed"),
    ],
)
def test_a_verdict_is_bound_to_what_says_whom_the_claim_is_about(guide, body, old, new, support):
    page(guide, "Town", body)
    audit_all(guide)
    guide.edit("kb/concepts/Town.md", old, new)
    assert guide.json("claims")["claims"][-1]["support"] == support


def test_a_verdict_follows_its_section_and_a_renamed_link_above_it(guide):
    guide.page("zoo")
    page(guide, "Town", f"## Museum\n\n### By the [[zoo]]\n\nThe [[zoo]] is small. {OPENED}\n")
    audit_all(guide)
    guide.run("mv", "zoo", "Park")
    assert guide.json("claims", "Town")["claims"][-1]["support"] == "confirmed"
    page(guide, "Sights", guide.read("kb/concepts/Town.md").partition("## Museum\n\n#")[2])
    page(guide, "Town", "")
    assert guide.json("claims", "Sights")["claims"][-1]["support"] == "confirmed"
