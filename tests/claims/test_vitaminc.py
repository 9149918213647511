"""The figure checks on VitaminC: claims, each with one sentence from a revision of Wikipedia.

`pytest --long -s tests/claims/test_vitaminc.py` prints the figures in docs/accuracy.md.
"""

import json
import re
import zlib

import pytest
from harness import SHARED, needs_shared

pytestmark = [needs_shared, pytest.mark.long]


def is_held_out(pair):
    """By article, since its pairs differ in a word or two. The rule was tuned on the others."""
    return zlib.crc32(pair["page"].encode()) % 2 == 1


def judged(wiki, pairs):
    """Each claim quotes its whole evidence. A claim of several sentences gives several verdicts."""
    for number, pair in enumerate(pairs):
        wiki.write(f"raw/v{number}.txt", pair["evidence"] + "\n")
        wiki.page(
            f"v{number}", f"{pair['claim']}[^1]\n\n[^1]: [[v{number}.txt]] «{pair['evidence']}»"
        )
        pair["claims"] = []
    for claim in wiki.json("claims", "--limit", "0")["claims"]:
        pairs[int(re.search(r"v(\d+)\.md", claim["path"])[1])]["claims"].append(claim)
    return pairs


def is_blocked(pair):
    doubts = (doubt for claim in pair["claims"] for doubt in claim.get("doubts", []))
    return any(doubt["kind"] == "figure-mismatch" for doubt in doubts)


def is_quoted(pair):
    return pair["claims"][-1]["support"] == "quoted"


def share(label, has_it, pairs):
    count = sum(map(has_it, pairs))
    print(f"\n{label}: {count} of {len(pairs)}, {count / len(pairs):.1%}")
    return count / len(pairs)


def test_few_true_claims_are_blocked_and_few_false_figures_stay_quoted(wiki):
    lines = (SHARED / "data/entailment/vitaminc.jsonl").read_text(encoding="utf-8").splitlines()
    pairs = judged(wiki, [pair for pair in map(json.loads, lines) if pair["label"] != "neutral"])
    for part, chosen in (("all", pairs), ("held out", list(filter(is_held_out, pairs)))):
        true = [pair for pair in chosen if pair["label"] == "supports"]
        false = [p for p in chosen if p["label"] == "refutes" and re.search(r"\d", p["claim"])]
        assert share(f"{part}: supported, and a mismatch", is_blocked, true) <= 0.03
        assert share(f"{part}: refuted with a digit, and quoted", is_quoted, false) <= 0.20
        assert share(f"{part}: refuted with a digit, and a mismatch", is_blocked, false) >= 0.40
        assert share(f"{part}: supported, and quoted", is_quoted, true) >= 0.60
