"""The figure checks and the suggestions on WiCE: Wikipedia's claims, with the pages that they cite.

`pytest --long -s tests/claims/test_wice.py` prints the figures in docs/accuracy.md.
"""

import json
import random
import re

import pytest
from harness import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.long]

# Not the product's idea of a figure, so that the product does not choose its own test.
NUMBER = re.compile(r"(?<![\w.,-])\d[\d,]*(?:\.\d+)?(?![\w-])")


@pytest.fixture(scope="module")
def records():
    lines = (SHARED / "data/wice/dev.jsonl").read_text(encoding="utf-8").splitlines()
    return {f"w{number}": json.loads(line) for number, line in enumerate(lines)}


@pytest.fixture(scope="module")
def supported(records):
    return {name: each for name, each in records.items() if each["label"] == "supported"}


@pytest.fixture(scope="module")
def wice(new_wiki, records):
    wiki = new_wiki()
    for name, record in records.items():
        wiki.write(f"raw/{name}.txt", "\n".join(record["evidence"]) + "\n")
    return wiki


def write_pages(wiki, claims, quotations=None):
    for old in wiki.root.glob("kb/concepts/*.md"):
        old.unlink()
    for name, claim in claims.items():
        quoted = [f"«{sentence}»" for sentence in (quotations or {}).get(name, [])]
        notes = [f"[^{n}]: [[{name}.txt]] {each}" for n, each in enumerate(quoted or [""], 1)]
        marks = "".join(note.partition(":")[0] for note in notes)
        wiki.page(f"Claim {name}", "\n".join([claim + marks, "", *notes]))


def names(items):
    return {re.search(r"w\d+", item["path"])[0] for item in items}


def labelled(record):
    return [record["evidence"][number] for number in record["supporting_sentences"][0]]


def share(label, part, whole):
    print(f"\n{label}: {len(part)} of {len(whole)}, {len(part) / len(whole):.1%}")
    return len(part) / len(whole)


def altered(claim, chance):
    """With one digit of one number changed, or None if it has no number above 12."""
    numbers = [m for m in NUMBER.finditer(claim) if float(m[0].replace(",", "")) > 12]
    if not numbers:
        return None
    number = chance.choice(numbers)
    at = chance.choice([at for at in range(*number.span()) if claim[at].isdigit()])
    digit = chance.choice([digit for digit in "123456789" if digit != claim[at]])
    return claim[:at] + digit + claim[at + 1 :]


def test_without_quotations_the_doubtful_claims_are_the_unsupported_ones(wice, records, supported):
    write_pages(wice, {name: record["claim"] for name, record in records.items()})
    doubtful = names(wice.json("claims", "--support", "doubtful", "--limit", "0")["claims"])
    others = records.keys() - supported.keys()
    caught = share("doubtful, of those not fully supported", doubtful & others, others)
    alarms = share("doubtful, of the supported", doubtful & supported.keys(), supported)
    assert caught >= 0.30 and alarms <= 0.025


def test_with_quotations_a_mismatch_is_rare_and_an_altered_figure_is_caught(wice, supported):
    quotations = {name: labelled(record) for name, record in supported.items()}
    write_pages(wice, {name: record["claim"] for name, record in supported.items()}, quotations)
    assert share("mismatch", names(wice.findings("figure-mismatch")), supported) <= 0.03
    chance, caught, tried = random.Random(1), [], []
    for _ in range(5):
        claims = {name: altered(record["claim"], chance) for name, record in supported.items()}
        claims = {name: claim for name, claim in claims.items() if claim}
        write_pages(wice, claims, quotations)
        caught += names(wice.findings("figure-mismatch") + wice.findings("figure-not-found"))
        tried += claims
    assert share("caught once altered", caught, tried) >= 0.85


def test_a_supporting_sentence_is_suggested(wice, records):
    chosen = {name: each for name, each in records.items() if any(each["supporting_sentences"])}
    write_pages(wice, {name: record["claim"] for name, record in chosen.items()})
    first, among_three = set(), set()
    for claim in wice.json("claims", "--suggest", "--limit", "0")["claims"]:
        (name,) = names([claim])
        record = chosen[name]
        numbers = {number for group in record["supporting_sentences"] for number in group}
        good = [" ".join(record["evidence"][number].split()) for number in numbers]
        for rank, offer in enumerate(claim["suggestions"]):
            is_own = offer["source"] == f"raw/{name}.txt"
            if is_own and any(offer["quotation"] in g or g in offer["quotation"] for g in good):
                among_three.add(name)
                first.update([] if rank else [name])
    best = share("a supporting sentence first", first, chosen)
    assert share("among the three", among_three, chosen) >= 0.95 and best >= 0.85
