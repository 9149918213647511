"""Which figures block a publish: no true claim may, and no spelling hides a false one."""

import re

import figure_cases
import pytest

from wikitool.wiki.work_tree import WorkTree

MISMATCH, NOT_FOUND = ["figure-mismatch"], ["figure-not-found"]
CASES = [
    ("More than 100 came.", "150 people came in 40 buses.", []),
    ("Fewer than 1,000 remain.", "Only 640 remain.", []),
    ("超过100人参加。", "共有150人参加。", []),
    ("More than 1,500 came.", "150 people came.", MISMATCH),
    ("More than 100 came.", "More than 1,000 came.", []),
    ("Up to 2,000 may come.", "Up to 1,000 may come.", NOT_FOUND),
    ("It opened between 1990 and 1995.", "It opened in 1992.", NOT_FOUND * 2),
    ("It ran 1990–2020.", "It ran 1990–2010.", MISMATCH),
    ("It opened on 5 March 2091.", "It opened on March 5.", NOT_FOUND),
    ("It flew on [[Apollo 11]].", "It flew on Apollo 13.", NOT_FOUND),
    ("The model is GPT-5.", "The model follows GPT-4.", NOT_FOUND),
    ("Nearly 100 came.", "50 people came.", MISMATCH),
    ("Apollo 13 flew.", "It carried 40 boxes.", NOT_FOUND),
    ("Llama 70B leads.", "It leads on 14,000 questions.", NOT_FOUND),
    ("Employs 450 people.", "It has 45 people.", MISMATCH),
    ("About 450 came.", "We saw 45 people.", MISMATCH),
    ("It grew (Smith, 2019).", "It grew in 2017.", NOT_FOUND),
    ("It grew in the 19th century.", "It had 40 mines.", NOT_FOUND),
    ("It came 19th.", "It came 91st.", MISMATCH),
    ("50% agreed.", "Half of them agreed, and 20% did not.", []),
    ("60% agreed.", "Half of them agreed, and 20% did not.", MISMATCH),
    ("It took $120 million.", "It had revenue of 12 million.", MISMATCH),
    ("It took 120 million.", "It took $12 million.", MISMATCH),
    ("It took $120 million.", "It had 12 million visitors.", NOT_FOUND),
    ("It took 12&nbsp;billion.", "It took 12 million.", MISMATCH),
    ("It took 12\u200b billion.", "It took 12 million.", MISMATCH),
    ("It took ==12== billion.", "It took 12 million.", MISMATCH),
    ("It took ***12*** billion.", "It took 12 million.", MISMATCH),
    ("It warmed by 3.6 °F.", "It warmed by 2 °C.", NOT_FOUND),
    ("It starts at 9:00 EST.", "It starts at 14:00 UTC.", NOT_FOUND),
    ("It starts at 9:00 UTC.", "It starts at 14:00 UTC.", MISMATCH),
    ("It rose by 10 euros.", "It rose from 20 to 30 euros.", NOT_FOUND),
    ("It rose 9\\%.", "It rose 5%.", MISMATCH),
]


def test_only_a_figure_that_its_quotation_contradicts_is_a_mismatch(wiki):
    for number, (claim, quotation, _) in enumerate(CASES):
        wiki.write(f"raw/{number}.txt", quotation)
        wiki.page(f"P{number:02}", f'{claim}[^1]\n\n[^1]: [[raw/{number}.txt]] "{quotation}"')
    claims = wiki.json("claims", "--limit", "0")["claims"]
    found = [
        (claim, quotation, [doubt["kind"] for doubt in listed.get("doubts", [])])
        for (claim, quotation, _), listed in zip(CASES, claims, strict=True)
    ]
    assert [each for each in found if each not in CASES] == []


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (figure_cases.QUOTED, "quoted"),
        (figure_cases.CITED, "cited"),
        (figure_cases.MISMATCH, "figure-mismatch"),
    ],
    ids=["agrees", "cannot be compared", "clashes"],
)
def test_a_figure_is_compared_with_all_that_qualifies_it(wiki, table, expected):
    pairs = figure_cases.pairs(table)
    for number, (source, claim) in enumerate(pairs):
        quotation = re.sub(r".*\[|\].*", "", source)
        wiki.write(f"raw/{number}.txt", re.sub(r"[\[\]]", "", source) + ".\n")
        wiki.page(f"P{number:02}", f'{claim}.[^1]\n\n[^1]: [[raw/{number}.txt]] "{quotation}"')
    claims = wiki.json("claims", "--limit", "0")["claims"]
    found = (each["doubts"][0]["kind"] if "doubts" in each else each["support"] for each in claims)
    assert [(*pair, got) for pair, got in zip(pairs, found, strict=True) if got != expected] == []


@pytest.mark.parametrize("quotation", [' "took 12 million"', ""])
def test_a_source_rewritten_while_it_is_checked_leaves_no_verdict_behind(
    wiki, monkeypatch, quotation
):
    wiki.write("raw/report.txt", "It took 75 million.")
    wiki.page("Zoo", f"It took 12 million.[^1]\n\n[^1]: [[raw/report.txt]]{quotation}")
    read_within = WorkTree.read_within

    def rewrite_and_read(self, path, limit):
        if path == "raw/report.txt":
            wiki.write(path, "It took 12 million.")
        return read_within(self, path, limit)

    with monkeypatch.context() as patch:
        patch.setattr(WorkTree, "read_within", rewrite_and_read)
        wiki.json("claims")
    assert wiki.read("raw/report.txt") == "It took 12 million."
    wiki.write("raw/report.txt", "It took 75 million.")
    assert wiki.json("claims")["counts"]["doubtful"] == 1
