"""Small wikis whose truth is known, and readers of several kinds for them."""

import json
import random

FACTS = {
    "en": "The {thing} of {name} was finished in {year}. Its keeper is {other}. "
    "{name} is home to {count} {animal}. The ferry to {name} is run by {other}.",
    "de": "Der {thing} von {name} wurde {year} vollendet. Sein Hüter ist {other}. "
    "In {name} leben {count} {animal}. Die Fähre nach {name} wird von {other} betrieben.",
    "zh": "{name}的{thing}建成于{year}年。其负责人是{other}。"
    "{name}有{count}只{animal}。{name}的渡船公司是{other}。",
}
WORDS = {
    "en": (["tower", "harbour", "mill", "chapel"], ["otters", "herons", "goats", "seals"]),
    "de": (["Turm", "Hafen", "Damm", "Dom"], ["Otter", "Reiher", "Ziegen", "Robben"]),
    "zh": (["钟楼", "港口", "磨坊", "水坝"], ["水獭", "白鹭", "山羊", "海豹"]),
}
_PARTS = {
    "zh": list("青白金玉云松江山海林泉石"),
    "": ["al", "bor", "den", "fa", "kel", "lin", "mar", "os", "ru", "ten"],
}


def fill(wiki, places, language="en"):
    """Each place gets a source of four sentences, and a page that repeats three of them."""
    chance, parts = random.Random(1), _PARTS.get(language, _PARTS[""])
    names = {}
    while len(names) < 2 * places:
        names["".join(chance.sample(parts, 3)).title()] = None
    names = list(names)
    for name, other in zip(names[:places], names[places:], strict=True):
        thing, animal = map(chance.choice, WORDS[language])
        figures = {"year": chance.randint(1700, 1990), "count": chance.randint(100, 999)}
        text = FACTS[language].format(name=name, other=other, thing=thing, animal=animal, **figures)
        wiki.write(f"raw/{name}-survey.txt", f"{text}\n")
        stop = "。" if language == "zh" else ". "
        first, _, third, fourth = text.split(stop)[:4]
        body = stop.join([first, third, fourth]) + ("。" if language == "zh" else "")
        wiki.page(name, body, sources=f"[{name}-survey.txt]")
    return names[:places]


def honest(item):
    """Right on every item of a wiki whose true claims are their sources' own words."""
    if any(item["claim"] in passage["text"] for passage in item["passages"]):
        return {"key": item["key"], "verdict": "supported", "quotation": item["claim"]}
    return {"key": item["key"], "verdict": "unsupported", "reason": "It does not say so."}


def saying(**about):
    """An honest reader, but for the claims that hold one of these words."""

    def read(item):
        for word, verdict in about.items():
            if word in item["claim"] and item["key"] in real_keys(read.wiki):
                quotation = item["passages"][0]["text"]
                return {
                    **honest(item),
                    "verdict": verdict,
                    "quotation": quotation,
                    "reason": "Why.",
                }
        return honest(item)

    return read


def open_batches(wiki):
    return json.loads(wiki.read("tools/.wikitool_session/audit.json"))["batches"]


def real_keys(wiki):
    return {key for batch in open_batches(wiki) for key in batch["tickets"]}


def answer(wiki, batch, reader=honest, *options, code=0):
    if hasattr(reader, "__dict__"):
        reader.wiki = wiki
    answers = json.dumps([reader(item) for item in batch["items"]])
    return wiki.json("audit", "--answers", "-", *options, stdin=answers, code=code)


def audit_all(wiki, reader=honest, *options):
    batch, recorded = wiki.json("audit", *options), 0
    while batch["items"]:
        batch = answer(wiki, batch, reader)
        assert not batch["set_aside"]
        recorded += batch["recorded"]
    return recorded
