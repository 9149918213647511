"""Each claim's support, and the two figure rules."""

import hashlib
import re
import shutil

import documents
import pytest

REPORT = """Report

The zoo had revenue of 12 million. Visits rose by 14%. Nobody knows why.
Its otters average 9K dives.

It opened on 5 March 1987, and spent 75 million on the pool.

Keeper | Score
Ann | 65.99%
Bob | 66.04%
"""
S = "[[Source - Report]]"


@pytest.fixture
def zoo(wiki):
    wiki.source("Report", REPORT)
    return wiki


def supports(wiki, body, **fields):
    wiki.page("Zoo", body, **fields)
    return [claim["support"] for claim in wiki.json("claims", "Zoo")["claims"]]


def rules(wiki, *prefixes):
    findings = wiki.json("lint", "--limit", "0", code=None)["findings"]
    return {
        (each["path"].rpartition("/")[2][:-3], each["rule"]): each["message"]
        for each in findings
        if each["rule"].startswith(prefixes)
    }


def test_each_claim_gets_the_support_and_the_finding_that_its_evidence_earns(zoo):
    revenue, mismatch, absent = '"revenue of 12 million"', "figure-mismatch", "figure-not-found"
    cases = [
        ("It took 12 million.", revenue, "quoted", None),
        ("It took 120 million.", revenue, "doubtful", mismatch),
        ("They average 90K dives.", '"average 9K dives"', "doubtful", mismatch),
        ("It took 75 million.", revenue, "doubtful", mismatch),  # In the source, but far away.
        ("It took 12 million and spent 75 million.", revenue, "cited", None),
        ("Its revenue is in the millions, and visits rose by 14%.", revenue, "quoted", None),
        ("Ann scored 66.04%.", '"Ann | 65.99%"', "doubtful", mismatch),  # The next row is not near.
        ("They dive 12 million times.", '"revenue of 12 million"; "9K dives"', "cited", None),
        ("They dive 1500 times.", '"9K dives"', "doubtful", mismatch),
        ("It opened in 1987.", revenue, "cited", None),
        ("It opened in 1978.", '"opened on 5 March 1987"', "doubtful", mismatch),
        ("Visits rose by 41%.", revenue, "doubtful", absent),
        ("Visits rose by 41%.", "", "doubtful", absent),
        ("Visits rose by 14%.", "", "cited", None),
        ("It takes 1 million a month.", f"{revenue} (derived)", "cited", None),
        ("It is rich.", '"revenue of 21 million"', "doubtful", None),
        ('"Nobody knows why".', "", "quoted", None),
        ('"The drug cures cancer".', "", "doubtful", None),
        ('Its guide says "the drug cures all cancer" to all.', "", "doubtful", None),
        ('It has a "move fast and break things" culture.', "", "doubtful", None),
        ('It tells otters "where to go".', "", "doubtful", None),
        ('It gives otters a sense of "where to go".', "", "cited", None),
        ('It has a so-called "walk on the wild side" path.', "", "cited", None),
        ("Romans brought otters here.", '"the"', "cited", None),
        ("Romans brought otters here.", '"Its otters"', "cited", None),
        ("Romans brought otters here.", '"Nobody knows why"', "cited", None),
        ("Der Grund ist nicht bekannt.", '"Nobody knows why"', "quoted", None),
        ('It showed "Otters of the north and south" to all.', "", "cited", None),
    ]
    for number, (claim, note, *_) in enumerate(cases):
        zoo.page(f"P{number:02}", f"{claim}[^1]\n\n[^1]: {S} {note}")
    found = dict(rules(zoo, "figure").keys())
    claims = zoo.json("claims", "kb/concepts")["claims"]
    assert [
        (claim["text"], case[1], claim["support"], found.get(f"P{number:02}"))
        for number, (claim, case) in enumerate(zip(claims, cases, strict=True))
    ] == cases


def test_a_citation_covers_the_uncited_claims_before_it_in_its_paragraph(zoo):
    body = f"""Visits rose. It spent 75 million. It took 12 million.[^1] It is old.

It has otters. It has a pool ({S}).

- It has keepers, see [[Zoo]].
- It has Ann.^[{S} "Ann"]

[^1]: {S} "revenue of 12 million"
"""
    expected = ["cited", "cited", "quoted", "uncited", "cited", "cited", "uncited", "quoted"]
    assert supports(zoo, body) == expected
    assert supports(zoo, body, sources="[Source - Report]").count("uncited") == 0


def test_a_wrong_figure_blocks_a_publish_also_where_no_setting_asks_for_it(zoo):
    zoo.page("Zoo", f'It took\n120 million.[^1]\n\n[^1]: {S} "revenue of 12 million"')
    (finding,) = zoo.publish(code=1)["findings"]
    assert (finding["rule"], finding["line"]) == ("figure-mismatch", 7)
    assert "says 120 million, but its quotation says 12 million" in finding["message"]
    assert finding["message"].endswith('line 3: "The zoo had revenue of 12 million."')
    zoo.write("wikitool.toml", zoo.read("wikitool.toml").replace('figure-mismatch = "error"', ""))
    assert zoo.findings("figure-mismatch")[0]["severity"] == "error"


def test_a_missing_figure_shows_the_sources_own_sentence(zoo):
    zoo.page("Zoo", "The pool cost 57 million.", sources="[Source - Report]")
    assert rules(zoo, "figure")["Zoo", "figure-not-found"].endswith(
        'at line 6: "It opened on 5 March 1987, and spent 75 million on the pool."'
    )


def test_a_source_pages_own_claims_cite_its_source(zoo):
    zoo.apply({"append": "Source - Report", "body": "Visits rose by 14%. They rose by 41%."})
    counts = {"confirmed": 0, "stated": 0, "quoted": 0, "cited": 1, "doubtful": 1, "uncited": 0}
    assert zoo.json("status")["claims"] == counts
    assert zoo.json("sources", "list")["sources"][0]["claims"] == counts
    assert "2 claims: 1 cited, 1 doubtful" in zoo.run("status").out


def test_a_summary_page_is_no_evidence(wiki):
    wiki.page("Paper", "It scored 65.99%.", type="source")
    body = "It scored 66% ([[Paper]]).\n\nIt scored 70% ([[Paper]])."
    assert supports(wiki, body) == ["uncited", "uncited"]
    assert not wiki.findings("figure-not-found") and not wiki.findings("uncited-page")
    assert re.search("its source is not stored: .*Paper", wiki.run("claims").out)


def test_a_citation_of_a_summary_leads_on_to_its_raw_files(wiki):
    wiki.write("raw/paper.txt", "It scored 65.99%.")
    wiki.write("raw/appendix.txt", "The second run was slower.")
    wiki.page("Paper", "It scored 70%.", type="source", sources="[paper.txt, appendix.txt]")
    body = (
        "It scored 66% ([[Paper]]).\n\nIt scored 70% ([[Paper]]).\n\n"
        'The second run was slow.[^1]\n\n[^1]: [[Paper]] "second run was slower"'
    )
    assert supports(wiki, body) == ["cited", "doubtful", "quoted"]


def test_a_summarys_link_to_another_summary_is_no_citation(wiki):
    wiki.write("raw/paper.txt", "It scored 65.99%.")
    wiki.page("Paper", "A summary.", type="source", source_file="raw/paper.txt")
    wiki.page("Reply", "It scored 70%, unlike [[Paper]].", type="source")
    assert [claim["support"] for claim in wiki.json("claims", "Reply")["claims"]] == ["uncited"]


@pytest.mark.parametrize(
    ("mark", "fields"), [(f" ({S})", {}), ("", {"sources": '["[[Source - Report]]"]'})]
)
def test_claims_lint_and_publish_agree_on_words_that_a_claim_quotes(zoo, mark, fields):
    zoo.page("Zoo", f'It adds that "the otters are very dangerous"{mark}.', **fields)
    (claim,) = zoo.json("claims", "Zoo")["claims"]
    assert [doubt["kind"] for doubt in claim["doubts"]] == ["quote-not-found"]
    assert [finding["line"] for finding in zoo.findings("quote-not-found")] == [claim["line"]]
    zoo.publish(code=1)


@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ('> "the otters are very dangerous" — a warning', "quote-not-found"),
        ('The keeper calls them "very dangerous".', "quote-not-found"),
        ("Im Bericht heißt es, die Otter seien „sehr gefährlich für alle“.", "quote-not-found"),
        ("报告指出“水獭对所有人都很危险”。", "quote-not-found"),
        ('It has a "move fast and break things" culture.', "quote-unchecked"),
        ('Visitors ask things such as "where do the otters sleep".', None),
        ('场景建模提供"在哪里对话"，桥接提供"朝哪里走"。', None),
        ('"Otters are all you need" (2017) made it known.', None),
        ('We asked: "Where do the otters of this zoo sleep at night?"', "quote-unchecked"),
        ('It sells "The Life of the Otter".', None),
    ],
)
def test_quote_marks_block_only_around_words_that_are_given_as_the_sources(zoo, claim, rule):
    zoo.page("Zoo", claim, sources="[Source - Report]")
    assert [name for _, name in rules(zoo, "quote")] == ([rule] if rule else [])


def test_a_heading_must_not_contradict_the_quotations_below_it(zoo):
    headings = ["It took $120 million", "It took 12 million", "Top 20 tips", "Update of 2031"]
    body = "".join(f"## {each}\n\nIts revenue is high.[^1]\n\n" for each in headings)
    zoo.page("Zoo", f'{body}[^1]: {S} "revenue of 12 million"')
    (finding,) = zoo.findings("figure-mismatch") + zoo.findings("figure-not-found")
    assert finding["rule"] == "figure-mismatch"
    assert zoo.read(finding["path"]).splitlines()[finding["line"] - 1] == "## It took $120 million"


def test_a_row_is_read_with_its_tables_header_and_without_the_next_row(wiki):
    wiki.write("raw/t.csv", "year,staff,sales ($m)\n2020,120,450\n2021,130,470\n")
    wiki.write("raw/u.md", "| Model | Latency (ms) |\n|---|---|\n| Alpha | 71 |\n| Beta | 84 |\n")
    notes = '[^1]: [[t.csv]] "2020,120,450"\n[^2]: [[u.md]] "Alpha | 71"'
    cases = {
        "In 2020 it had 120 staff.[^1]": "quoted",
        "Sales in 2020 were $450 million.[^1]": "quoted",
        "Sales in 2020 were 470.[^1]": "doubtful",
        "Alpha takes 71 ms.[^2]": "quoted",
        "Alpha takes 71 seconds.[^2]": "cited",
        "| Model | Time (ms) |\n|---|---|\n| Alpha | 71[^2] |": "quoted",
        "| Model | Time (s) |\n|---|---|\n| Alpha | 71[^2] |": "cited",
        "| Model | Time (ms) |\n|---|---|\n| Alpha | 84[^2] |": "doubtful",
    }
    assert supports(wiki, "\n\n".join([*cases, notes])) == list(cases.values())


def test_chinese_quotations_in_straight_marks_are_told_apart(wiki):
    wiki.source("Report", "水獭住在河边的洞里。它们在夜里捕鱼吃。")
    body = f'报告说"水獭住在河边的洞里"而且"它们在夜里捕鱼吃"（{S}）。'
    assert supports(wiki, body) == ["quoted"]


def test_a_footnote_that_no_claim_uses_is_checked_too(zoo):
    zoo.page("Zoo", f'## Finds[^1]\n\n[^1]: {S} "a cure for all"\n[^2]: {S} "another cure"')
    assert len(zoo.findings("quote-not-found")) == 2


def test_a_footnote_that_no_mark_refers_to_is_no_use_of_its_source(zoo):
    assert supports(zoo, f'Visits rose.\n\n[^1]: {S} "Visits rose"') == ["uncited"]
    assert {rule for _, rule in rules(zoo, "un")} >= {"uncited-page", "unused-source"}


def test_a_figure_is_found_among_many_sources_and_never_by_mixing_two(wiki):
    for number in range(20):
        wiki.write(f"raw/{number}.txt", f"Site {number} has {5000 + 17 * number} otters.")
    wiki.write("raw/0.txt", "All sums are in millions.")
    names = ", ".join(f"raw/{number}.txt" for number in range(20))
    wiki.page("Zoo", "It has 5,289 otters.\n\nIt took $5,289 million.", sources=f"[{names}]")
    claims = wiki.json("claims", "Zoo")["claims"]
    assert [claim["support"] for claim in claims] == ["cited", "doubtful"]
    assert len(claims[0]["citations"]) == 20


def test_a_finding_that_shows_a_sources_words_comes_with_a_caution(wiki):
    wiki.source("Report", "Feeding otters is not allowed in here.")
    wiki.page("Zoo", f'Do.[^1]\n\n[^1]: {S} "Feeding otters is … allowed in here"')
    assert "caution" in wiki.json("lint", "--rule", "quote-unchecked")


def test_a_figure_from_a_source_without_text_is_doubtful_but_not_called_missing(wiki):
    wiki.write("raw/empty.bin", b"\0\1\2")
    assert supports(wiki, "It took 12 million ([[empty.bin]]).") == ["doubtful"]
    assert not wiki.findings("figure-not-found")


def test_a_csv_files_commas_part_its_numbers(wiki):
    wiki.write("raw/count.csv", 'river,north,south,all\nTay,120,340,"1,460"\n')
    body = "It has 340 ([[count.csv]]). All have 1,460 ([[count.csv]]). Or 120,340 ([[count.csv]])."
    assert supports(wiki, body) == ["cited", "cited", "doubtful"]


SPELLINGS = [
    '[^1]: SOURCE\n> "WORDS"',
    "[^1]: SOURCE\n> WORDS",
    "[^1]: SOURCE\n\n> WORDS",
    "[^1]: SOURCE > WORDS",
    '[^1]: SOURCE\n- "WORDS"',
    "[^1]: SOURCE <q>WORDS</q>",
    "[^1]: SOURCE &quot;WORDS&quot;",
    "[^1]: 原文：「WORDS」SOURCE",
    '[^1]: Lee says "WORDS", SOURCE',
    '[^1]: ["WORDS"](../../raw/report.txt)',
    '[^1]: SOURCE, on [[P0]]: "WORDS"',
    '[^1]: [the report][r] "WORDS"\n\n[r]: ../../raw/report.txt',
    '[^1]: Source - Report, p. 3: "WORDS"',
    '[^1]: "WORDS" (Source - Report)',
    'Also.^[SOURCE "WORDS"]\n\n[^1]: A remark.',
]


@pytest.mark.parametrize(("words", "is_true"), [("visits rose by", True), ("it is a cure", False)])
def test_a_quotation_is_checked_however_its_footnote_is_spelled(zoo, words, is_true):
    for number, spelling in enumerate(SPELLINGS):
        zoo.page(
            f"P{number}", "So.[^1]\n\n" + spelling.replace("SOURCE", S).replace("WORDS", words)
        )
    failing = [] if is_true else [(f"P{n}", "quote-not-found") for n in range(len(SPELLINGS))]
    assert set(rules(zoo, "quote", "broken", "uncited")) == set(failing)
    assert zoo.json("status")["verified"] == (len(SPELLINGS) if is_true else 0)


def test_quoted_words_that_are_not_checked_are_reported(zoo):
    notes = {
        "Title": f'Lee, "The Drug Cures Cancer", {S}',
        "True title": f'Lee, "Report", {S}',
        "Web": 'https://example.org/a "the drug cures cancer"',
        "Unknown": 'Source - Never, "the drug cures cancer"',
        "Remark": 'Some call this "the cure".',
    }
    for name, note in notes.items():
        zoo.page(name, f"So.[^1]\n\n[^1]: {note}")
    assert set(rules(zoo, "quote")) == {(n, "quote-unchecked") for n in ("Title", "Web", "Unknown")}


def test_an_unlinked_name_is_checked_once_its_source_is_there(wiki):
    wiki.page("Zoo", 'So.[^1]\n\n[^1]: Source - Report, "it is a cure"')
    assert not wiki.findings("quote-not-found")
    wiki.source("Report", REPORT)
    assert wiki.findings("quote-not-found")


def test_inline_citations_show_everywhere(zoo):
    zoo.page("Zoo", f'It has a pool ({S}). Nobody knows.^[{S} "Nobody knows why"]')
    zoo.run("sources", "rebuild-index")
    assert "1 of 1 verified\n* Cited by 1 page" in zoo.read("kb/provenance.md")
    assert "1 page, 1 of 1 quotations verified" in zoo.run("sources", "list").out
    assert not rules(zoo, "unused", "uncited")


def test_a_page_number_is_no_broken_anchor_and_a_wrong_one_gets_the_right_one(wiki):
    wiki.source(
        "Book",
        documents.pdf("Otters swim. They rest.", "Beavers build.", "Otters swim. Voles dig."),
    )
    for name, anchor, words in [
        ("Right", "page 2", "Beavers build"),
        ("Again", "page 3", "Otters swim"),
        ("Range", "pages 2-3", "Voles dig"),
        ("Wrong", "page=1", "Voles dig"),
        ("Heading", "Voles", "Voles dig"),
    ]:
        wiki.page(name, f'So.[^1]\n\n[^1]: [[Source - Book#{anchor}]] "{words}"')
    found = rules(wiki, "wrong-place", "broken-anchor")
    assert set(found) == {("Wrong", "wrong-place"), ("Heading", "broken-anchor")}
    assert "is on page 3" in found["Wrong", "wrong-place"]
    assert wiki.json("claims", "Wrong")["claims"][0]["citations"][0]["place"] == "page 3"


def test_a_figure_that_a_new_version_gives_to_another_row_does_not_still_hold(zoo):
    for name, note in {"Row": '"66.04%"', "Same": '"14%"', "Old": '"66.04%" (historical)'}.items():
        zoo.page(name, f"So.[^1]\n\n[^1]: {S} {note}")
    zoo.page("Old page", f"So says {S}.", historical="true")
    newer = REPORT.replace("65.99%", "66.04%").replace("Bob | 66.04%", "Bob | 67%")
    zoo.source("Report", newer, "--supersedes", "Source - Report")
    assert {name: text.partition("; ")[2] for (name, _), text in rules(zoo, "supers").items()} == {
        "Row": 'the quotation stands among other words there; closest, at line 9: "Ann | 66.04%"',
        "Same": "the quotation still holds",
    }


def test_a_publish_says_that_an_ingest_is_unfinished(zoo):
    assert "the ingest is unfinished" in zoo.publish()["warnings"][0]
    zoo.apply({"append": "Source - Report", "section": "Summary", "body": "A report."})
    assert "warnings" not in zoo.publish()


def test_a_published_source_page_cannot_lose_its_record(zoo):
    zoo.publish()
    zoo.page("Source - Report", "A summary.", folder="sources", type="source")
    (finding,) = zoo.publish(code=1)["findings"]
    sha256 = hashlib.sha256(REPORT.encode()).hexdigest()
    assert finding["rule"] == "raw-modified" and f"sha256={sha256}" in finding["action"]
    zoo.run("touch", "Source - Report", "--set", "raw=raw/report.txt", "--set", f"sha256={sha256}")
    zoo.publish()


def test_a_resource_may_describe_a_scope_but_a_missing_file_is_broken(wiki):
    wiki.page("Scope", sources="[{resource: all queries in project X}]")
    wiki.page("File", sources="[{resource: raw/my notes.txt}]")
    assert set(rules(wiki, "broken")) == {("File", "broken-citation")}


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_a_source_in_lfs_is_read_from_its_store_or_its_quotations_are_refused(wiki):
    wiki.git("lfs", "install", "--local", "--skip-repo")
    wiki.git("lfs", "track", "raw/**")
    wiki.publish_approved()
    base = wiki.git("rev-parse", "HEAD")
    wiki.source("Report", REPORT)
    wiki.page("Zoo", f'So.[^1]\n\n[^1]: {S} "it is a cure"')
    assert "is not in raw/report.txt" in wiki.publish(code=1)["findings"][0]["message"]
    wiki.page("Zoo", f'So.[^1]\n\n[^1]: {S} "Nobody knows why"')
    wiki.publish()
    wiki.run("verify", base, "HEAD")
    # What was verified a moment ago, and is remembered, must not pass without the bytes.
    shutil.rmtree(wiki.root / ".git/lfs/objects")
    assert "LFS pointer" in wiki.run("verify", base, "HEAD", code=1).text
