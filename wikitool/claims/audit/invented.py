"""Controls for a wiki that is too small to make them of. A reader must be tested there too."""

import random

from wikitool.claims.audit.items import Item, Passage, new_key

_SENTENCES = {
    "en": (
        "The {name} depot opened in {year}.",
        "The library of {name} holds {count} maps.",
        "A bridge of {count} metres links {name} to the coast.",
    ),
    "de": (
        "Das Lager in {name} wurde {year} eröffnet.",
        "Die Bibliothek von {name} besitzt {count} Karten.",
        "Eine Brücke von {count} Metern verbindet {name} mit der Küste.",
    ),
    "zh": (
        "{name}仓库于{year}年开业。",
        "{name}图书馆藏有{count}幅地图。",
        "{name}大桥长{count}米。",
    ),
}
_SYLLABLES = ("al", "bor", "den", "fa", "kel", "lin", "mar", "os", "ru", "ten", "vik", "wen")


def invented_item(language: str, is_true: bool, chance: random.Random) -> Item:
    name = "".join(chance.sample(_SYLLABLES, 3)).title()
    year, count = chance.randint(1900, 1980), chance.randint(120, 480)
    sentences = _SENTENCES.get(language[:2], _SENTENCES["en"])
    text = " ".join(each.format(name=name, year=year, count=count) for each in sentences)
    if not is_true:
        year, count = year + chance.randint(6, 40), count + chance.randint(200, 500)
    claim = chance.choice(sentences).format(name=name, year=year, count=count)
    return Item(new_key(), name, "", "", claim, [Passage(f"Source - {name}", text)])
