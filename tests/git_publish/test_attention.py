"""What a review leads with: turned meanings, also between two publishes, and then the pages."""

import pytest

SOURCE = (
    "Feeding otters is not allowed. The lake holds 120 otters. Their number rose after the flood. "
    "The reserve was founded by Anglers. Holts lie under alder roots. The bay holds 300 seals."
)
NOTES = (
    '\n\n[^1]: [[Source - Rules]] "Feeding otters is not allowed"'
    '\n[^2]: [[Source - Rules]] "The lake holds 120 otters"'
    '\n[^3]: [[Source - Rules]] "Their number rose after the flood"'
    "\n[^4]: [[Source - Rules]]"
)
BODY = """Feeding the otters is not allowed.[^1]

The lake is home to 120 otters.[^2]

Their number rose after the great flood.[^3]

The reserve was founded by the [[Anglers]].[^4]

Seals are seen in the bay on calm days."""
PATH = "kb/concepts/Otter.md"


@pytest.fixture(scope="module")
def model(new_wiki):
    wiki = new_wiki()
    wiki.source("Rules", SOURCE)
    wiki.page("Anglers")
    wiki.page("Hunters")
    wiki.page("Otter", BODY + NOTES)
    return wiki, wiki.publish()["commit"]


@pytest.fixture
def wiki(model):
    wiki, commit = model
    wiki.git("reset", "-q", "--hard", commit)
    wiki.git("clean", "-qfd", "kb", "raw", "work")
    wiki.git("push", "-qf")
    return wiki


def kinds(wiki, *options):
    attention = wiki.json("review", *options)["attention"]
    return [each["kind"] for each in attention if each["kind"] != "no citation"]


def push(wiki, *edits):
    """Each edit in a commit of its own. Plain git is quicker than `publish`."""
    for old, new in edits:
        wiki.edit(PATH, old, new)
        wiki.commit()
    wiki.git("push", "-q")


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("is not allowed.", "is allowed.", "lost 'not'"),
        ("are seen", "are never seen", "gained 'never'"),
        ("number rose after the great", "number probably rose after the great", "'probably'"),
        ("number rose after the great", "number fell after the great", "rose -> fell"),
        ("[[Anglers]]", "[[Hunters]]", "Anglers -> Hunters"),
        ("[[Anglers]]", "[[Hunters|Anglers]]", "Anglers -> Hunters"),
    ],
)
def test_a_turned_meaning_needs_attention(wiki, old, new, change):
    wiki.edit(PATH, old, new)
    first = wiki.json("review")["attention"][0]
    assert first["kind"] == "meaning changed" and change in first["detail"]


def test_a_renamed_link_and_new_evidence_turn_no_meaning(wiki):
    wiki.run("mv", "Anglers", "Fishers")
    wiki.source("New rules", "Feeding otters is allowed now.")
    wiki.edit(PATH, "is not allowed.", "is allowed.")
    wiki.edit(PATH, '- Rules]] "Feeding otters is not', '- New rules]] "Feeding otters is')
    assert kinds(wiki) == []


@pytest.mark.parametrize(
    ("edits", "found"),
    [
        ([("is not allowed.", "is allowed."), ("Feeding the", "Feeding")], ["meaning changed"]),
        ([("is not allowed.", "is allowed."), ("is allowed.", "is not allowed.")], []),
        ([("to 120", "to 210")], ["figure changed", "doubtful claim"]),
        ([("flood.[^3]", "flood.")], ["citation dropped"]),
        ([("great", "big"), ("Their number rose after the big flood.[^3]", "")], ["claim removed"]),
    ],
)
def test_a_page_that_was_written_and_then_changed_is_not_just_new(wiki, edits, found):
    push(wiki, *edits)
    assert kinds(wiki, "--since", "seen") == found
    assert kinds(wiki, "--since", f"HEAD~{len(edits)}") == found


def test_a_dispute_is_told_of_once(wiki):
    seals = "Seals are seen in the bay on calm days."
    push(wiki, (seals, f"> [!disputed]\n> - {seals}\n> - The bay is empty.[^4]"))
    assert kinds(wiki, "--since", "HEAD~1") == ["dispute"]
    wiki.edit(PATH, "calm", "still")
    assert kinds(wiki) == []


def test_a_claim_is_followed_through_a_rename(wiki):
    push(wiki, ("is not allowed.", "is allowed."))
    wiki.run("mv", "Otter", "Lutra")
    wiki.publish()
    first = wiki.json("review", "--since", "seen")["attention"][0]
    assert (first["kind"], first["path"]) == ("meaning changed", "kb/concepts/Lutra.md")


@pytest.mark.parametrize("word", ["not", "seldom"])
def test_the_same_word_in_three_pages_is_three_sentences(wiki, word):
    animals = ("Mink", "Stoats", "Voles")
    for animal in animals:
        wiki.page(animal, f"{animal} are found on the island.")
    wiki.publish()
    for animal in animals:
        wiki.page(animal, f"{animal} are {word} found on the island.")
    text = wiki.run("review").out.replace("{+", "").replace("+}", "")
    assert all(f"{animal} are {word} found on the island." in text for animal in animals)


def test_pages_come_first_and_each_new_source_takes_one_line(wiki):
    for number in range(3):
        wiki.source(f"Report {number}", f"Report {number} goes on. " * 50)
    wiki.page("Zebra")
    wiki.edit(PATH, "calm", "still")
    text = wiki.run("review").out
    assert text.index(f"modified {PATH}") < text.index("Zebra.md") < text.index("Report 0")
    assert "Source - Report 2.md with raw/report-2.txt\n" in text and "goes on" not in text
    assert len(wiki.json("review")["files"]) == 8
