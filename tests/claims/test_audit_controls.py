"""How often careless and honest readers pass a batch's controls."""

import json
import math
import random
from collections import Counter
from itertools import product

import pytest
from audit_readers import fill, honest, open_batches

from wikitool import Wiki
from wikitool.claims.audit import batches
from wikitool.claims.audit.controls import FALSE_CONTROLS, TRUE_CONTROLS, passes
from wikitool.claims.audit.falsehoods import with_a_denial, with_another_figure
from wikitool.claims.records import GRAVEST_FIRST

BATCHES, READINGS_OF_EACH = 12, 150


def slipping(share):
    def read(item, chance):
        right = honest(item)["verdict"]
        wrong = "contradicted" if right == "supported" else "supported"
        return wrong if chance.random() < share else right

    return read


def comparing_words(item, chance):
    """It takes a claim for true if most of its pairs of letters are in the passages."""
    text, claim = " ".join(each["text"] for each in item["passages"]), item["claim"]
    shared = sum(claim[at : at + 2] in text for at in range(len(claim)))
    return "supported" if shared > 0.6 * len(claim) else "unsupported"


CARELESS = {
    **{f"always {each}": lambda item, chance, each=each: each for each in GRAVEST_FIRST},
    "at random": lambda item, chance: chance.choice(GRAVEST_FIRST),
    "by a coin": lambda item, chance: chance.choice(["supported", "contradicted"]),
    "mostly yes": lambda item, chance: "supported" if chance.random() < 0.8 else "unsupported",
    "by shared words": comparing_words,
}
HONEST = {"always right": slipping(0), "wrong on 1 in 20": slipping(0.05)}


@pytest.fixture(scope="module", params=["en", "de", "zh"])
def handed_out(request, new_wiki):
    """Each batch's items, and which of them are true and false controls."""
    wiki = new_wiki()
    wiki.edit("wikitool.toml", 'language = "en"', f'language = "{request.param}"')
    fill(wiki, 30, request.param)
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "CHANCE", random.Random(7))
        for size in range(25, 25 - BATCHES, -1):
            items = Wiki(wiki.root).audit(limit=size).as_json()["items"]
            found.append((items, open_batches(wiki)[-1]["truths"]))
    return found


def share_passed(handed_out, reader):
    chance = random.Random(1)
    results = [
        passes(truths, {i["key"]: reader(i, chance) for i in items if i["key"] in truths})
        for items, truths in handed_out
        for _ in range(READINGS_OF_EACH)
    ]
    return sum(results) / len(results)


@pytest.mark.parametrize("name", CARELESS)
def test_a_careless_reader_gets_under_one_batch_in_twenty_through(handed_out, name):
    assert share_passed(handed_out, CARELESS[name]) < 0.05


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_reader_loses_under_one_in_twenty(handed_out, name):
    assert share_passed(handed_out, HONEST[name]) > 0.95


def test_no_leaning_lets_a_guesser_through_one_time_in_twenty():
    truths = dict(enumerate([True] * TRUE_CONTROLS + [False] * FALSE_CONTROLS))
    guesses = product(["supported", "contradicted"], repeat=len(truths))
    passing = [each.count("supported") for each in guesses if passes(truths, dict(enumerate(each)))]
    for lean in (step / 50 for step in range(51)):
        assert math.fsum(lean**yes * (1 - lean) ** (len(truths) - yes) for yes in passing) < 0.05


def test_controls_look_like_the_rest_and_stand_anywhere(handed_out):
    looks, places = {True: Counter(), False: Counter()}, []
    for items, truths in handed_out:
        assert len(json.dumps(items, ensure_ascii=False).encode()) < 1024 * (len(items) - 11)
        assert len({item["claim"] for item in items}) == len(items)
        for place, item in enumerate(items):
            sources = {each["source"] for each in item["passages"]}
            look = tuple(item), len(item["key"]), sources == {f"raw/{item['page']}-survey.txt"}
            looks[item["key"] in truths][look] += 1
            places += [place / (len(items) - 1)] * (item["key"] in truths)
    assert looks[True].keys() == looks[False].keys()
    assert 0.42 < sum(places) / len(places) < 0.58


@pytest.mark.parametrize(
    "sentence",
    [
        "More than 500 otters are here.",
        "It is not 500 otters.",
        "Es sind mindestens 500 Otter.",
        "这里是至少500只水獭。",
        "There may be 500 otters, which is many.",
    ],
)
def test_a_sentence_that_could_stay_true_is_not_made_a_false_control(sentence):
    assert with_another_figure(sentence, sentence, random.Random(1)) is None
    assert with_a_denial(sentence) is None
