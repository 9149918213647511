"""How often `bears_on` offers the right claim, and how often it offers any to a stranger.

`pytest --long -s tests/search/test_bearing_rates.py` prints the figures in docs/accuracy.md.
The matcher's weights were fitted on VitaminC's claims, and on XQuAD and Cranfield as strangers.
"""

import json
import random
import re
import zlib
from itertools import groupby

import pytest
from harness import SHARED, Folder, copy_of, needs_shared, real_wiki

from wikitool import Wiki
from wikitool.edit.ingest.related import Neighbours

pytestmark = [needs_shared, pytest.mark.long]

TRIALS = 200


def offers_of(folder, pages):
    """What `ingest` would offer for a text, in a wiki of these pages' paragraphs."""
    wiki = Folder(folder)
    wiki.git("init", "-q")
    for title, paragraphs in pages.items():
        wiki.write(f"kb/{title}.md", "\n\n".join(dict.fromkeys(paragraphs)))
    handle = Wiki(wiki.root)
    return Neighbours(handle, handle.snapshot()).claims_of


def title_of(name):
    return " ".join(re.sub(r"-[A-Z]+-|[\W_]", " ", name).split())


def letters(text):
    return "".join(filter(str.isalnum, text))


def among_strangers(sentence, strangers, chance):
    sentences = chance.sample(strangers, 15)
    sentences.insert(chance.randrange(16), sentence)
    return "\n\n".join(sentences)


def share(name, outcomes):
    print(f"\n{name}: {sum(outcomes)} of {len(outcomes)}")
    return sum(outcomes) / len(outcomes)


@pytest.fixture(scope="module")
def pairs():
    lines = (SHARED / "data/entailment/vitaminc.jsonl").read_text(encoding="utf-8").splitlines()
    return [each | {"page": title_of(each["page"])} for each in map(json.loads, lines)]


@pytest.fixture(scope="module")
def abstracts():
    """Each as its sentences. Aerodynamics is nothing that the wikis here speak of."""
    text = next((SHARED / "data/cranfield").glob("cran.all*")).read_text(encoding="utf-8")
    found = (" ".join(record.split(".W")[1].split()) for record in text.split(".I ")[1:])
    return [[f"{s.capitalize()}." for s in each.split(" . ") if len(s) > 40] for each in found]


def by_page(pairs, key):
    pages = {}
    for pair in pairs:
        pages.setdefault(pair["page"], []).append(pair[key])
    return pages


def test_a_revised_sentence_is_offered_its_old_version(tmp_path, pairs, abstracts):
    """The wiki has each sentence as it supports a claim, and the source as it refutes it."""
    old = [each for each in pairs if each["label"] == "supports"]
    revisions = []
    for _, own in groupby(pairs, lambda each: each["claim"]):
        labelled = {each["label"]: each for each in own}
        if {"supports", "refutes"} <= labelled.keys():
            revisions.append((labelled["supports"], labelled["refutes"]["evidence"]))
    chance = random.Random(2)
    trials = chance.sample(revisions, TRIALS)
    new = {sentence for _, sentence in trials} - {each["evidence"] for each, _ in trials}
    pages = by_page([each for each in old if each["evidence"] not in new], "evidence")
    assert sum(len(set(each)) for each in pages.values()) >= 500
    offers, strangers = offers_of(tmp_path, pages), [s for each in abstracts for s in each]
    found = [
        any(
            letters(offer.text) in letters(before["evidence"])
            for offer in offers(among_strangers(sentence, strangers, chance))
        )
        for before, sentence in trials
    ]
    assert share("old sentence", found) >= 0.95


def test_a_refuted_claim_is_offered_and_a_stranger_gets_none(tmp_path, pairs, abstracts):
    """The annotators' claims paraphrase the sentence, which often says just "he" or "the film"."""
    offers, chance = offers_of(tmp_path, by_page(pairs, "claim")), random.Random(2)
    strangers = [sentence for each in abstracts for sentence in each]
    trials = chance.sample([each for each in pairs if each["label"] == "refutes"], TRIALS)
    for name, heading, least in (("titled", "# {}\n\n", 0.9), ("subject unnamed", "", 0.87)):
        found = []
        for pair in trials:
            text = among_strangers(pair["evidence"], strangers, chance)
            offered = offers(heading.format(pair["page"]) + text)
            found.append(letters(pair["claim"]) in [letters(each.text) for each in offered])
        assert share(f"refuted claim, {name}", found) >= least
    # Weak matches were tuned on the other half of the articles.
    held_out = [p for p in pairs if p["label"] == "refutes" and zlib.crc32(p["page"].encode()) % 2]
    found, others = [], random.Random(3)
    for pair in held_out:
        offered = offers(among_strangers(pair["evidence"], strangers, others))
        found.append(letters(pair["claim"]) in [letters(each.text) for each in offered])
    assert share("refuted claim, subject unnamed, held-out articles", found) >= 0.87
    unrelated = [bool(offers(" ".join(each))) for each in chance.sample(abstracts, TRIALS)]
    assert share("unrelated abstracts with an offer", unrelated) <= 0.05


def test_a_claim_is_marked_more_often_beside_a_sentence_that_refutes_it(tmp_path, pairs):
    """Most of these pairs differ in a name or a verb, so only those with a digit are counted."""
    offers, marked = offers_of(tmp_path, by_page(pairs, "claim")), {}
    for pair in (each for each in pairs if re.search(r"\d", each["claim"])):
        differing = (o for o in offers(f"# {pair['page']}\n\n{pair['evidence']}") if o.differs)
        is_marked = letters(pair["claim"]) in [letters(each.text) for each in differing]
        marked.setdefault(pair["label"], []).append(is_marked)
    assert share("marked, refuted", marked["refutes"]) >= 0.5
    assert share("marked, supported", marked["supports"]) <= 0.15


def test_the_sources_that_a_wiki_was_written_from_seldom_differ_from_it(tmp_path):
    marked = []
    for name in ("other-tools/gogh", "other-tools/second-brain", "wikis/wang-zh"):
        root = copy_of(SHARED / "data" / name, tmp_path / name).root
        wiki = Wiki(root)
        offers = Neighbours(wiki, wiki.snapshot()).claims_of
        for raw in sorted(root.glob("*raw/**/*.md")):
            marked += [bool(each.differs) for each in offers(raw.read_text(encoding="utf-8"))]
    assert share("marked, of the offers for a wiki's own sources", marked) <= 0.04


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_a_paraphrase_is_offered_its_sentence_in_each_language(tmp_path, language):
    """Half of XQuAD's articles are the wiki. A question with its answer restates one sentence."""
    text = (SHARED / f"data/xquad/xquad.{language}.json").read_text(encoding="utf-8")
    articles, chance = json.loads(text)["data"], random.Random(2)
    pages = {title_of(a["title"]): [p["context"] for p in a["paragraphs"]] for a in articles[::2]}
    offers = offers_of(tmp_path, pages)
    others = [paragraph["context"] for each in articles[1::2] for paragraph in each["paragraphs"]]
    strangers = [s for each in others for s in re.split(r"(?<=[a-z]{3}\.) |(?<=。)", each) if s]
    asked = [(p["context"], q) for a in articles[::2] for p in a["paragraphs"] for q in p["qas"]]
    found = []
    for paragraph, question in chance.sample(asked, TRIALS // 4):
        answer = question["answers"][0]["text"]
        sentence = f"{question['question'].rstrip('?？ ')} {answer}"
        offered = [
            letters(each.text) for each in offers(among_strangers(sentence, strangers, chance))
        ]
        found.append(
            any(letters(answer) in each and each in letters(paragraph) for each in offered)
        )
    assert share(f"paraphrase, {language}", found) >= 0.85
    unrelated = [bool(offers(each)) for each in others]
    assert share(f"unrelated paragraphs with an offer, {language}", unrelated) <= 0.1


@pytest.mark.parametrize("name", ["21ideas-en-ru", "wang-zh"])
def test_apply_names_the_claim_whose_figure_a_new_page_changes(tmp_path, name):
    wiki = Wiki(real_wiki(name, tmp_path / name).root)
    number = re.compile(r"(?<![\w.,/#-])[1-9]\d{1,3}(?![\w.,/-])")
    claims = [c for c in wiki.claims(limit=0).claims if number.search(c.text) and "|" not in c.text]
    found = []
    for claim in random.Random(2).sample([c for c in claims if len(c.text) > 40], 25):
        body = number.sub(lambda old: str(int(old[0]) + 7), claim.text, count=1)
        result = wiki.apply([{"create": "News", "type": "concept", "body": body}], dry_run=True)
        found.append(claim.id in [each.id for each in result.rivals])
    assert share(f"rival of a changed figure, {name}", found) >= 0.8
