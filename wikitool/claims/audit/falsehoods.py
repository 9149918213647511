"""Make plainly false claims: by altering a true sentence, or for a tiny wiki by invention."""

import random
import re

from wikitool.claims.audit.items import BriefPassage, Item, new_key
from wikitool.claims.meaning import kinds_of_difference
from wikitool.lazy import regex

_NUMBER = regex(r"(?<![0-9A-Za-z.,/^_-])[1-9]\d*(?=(?:[.,]\d+)*(?![0-9A-Za-z/_-]))")
# For each language: where a negation goes, and its replacement.
_DENIALS = (
    (regex(r"\b(?:is|are|was|were|will|must|should)\b(?! (?:there|it|also)\b)"), r"\g<0> not"),
    (
        regex(r"\b(?:ist|sind|wird|werden|wurden?|waren|muss|müssen|darf|gilt)(?= \w)"),
        r"\g<0> nicht",
    ),
    (regex(r"(?<![但于还或总就只凡若可要尤其的正也都])是(?![否的])|可以|属于|位于"), r"不\g<0>"),
)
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


def with_another_figure(sentence: str, passages: str, chance: random.Random) -> str | None:
    """Change one figure. None with a bound: "more than 500" stays true as "more than 300"."""
    stated = set(_NUMBER.findall(passages))
    figures = [each for each in _NUMBER.finditer(sentence) if each[0] in stated]
    if not figures or not _is_plain(sentence):
        return None
    figure = chance.choice(figures)
    old = figure[0]
    if re.fullmatch(r"1[5-9]\d\d|20\d\d", old):
        new = str(int(old) - chance.randint(6, 40))
    elif len(old) == 2 and int(old) <= 31:  # It may be a day, and "October 60" would stand out.
        new = str((int(old) - 10 + chance.randint(6, 12)) % 19 + 10)
    else:  # Far enough away that no rounding explains it.
        new = str((int(old[0]) + chance.randint(2, 5)) % 9 + 1) + old[1:]
    if new in stated:
        return None
    return sentence[: figure.start()] + new + sentence[figure.end() :]


def with_a_denial(sentence: str) -> str | None:
    for place, denial in _DENIALS if _is_plain(sentence) else ():
        if place.search(sentence):
            return place.sub(denial, sentence, count=1)
    return None


def _is_plain(sentence: str) -> bool:
    """Whether it has no negation, hedge or bound, which could keep a changed sentence true."""
    return kinds_of_difference(sentence, "") <= {"name"}


def invented_item(language: str, is_true: bool, chance: random.Random) -> Item:
    """A made-up control, for a wiki that is too small to make enough of its own."""
    name = "".join(chance.sample(_SYLLABLES, 3)).title()
    year, count = chance.randint(1900, 1980), chance.randint(120, 480)
    sentences = _SENTENCES.get(language[:2], _SENTENCES["en"])
    text = " ".join(each.format(name=name, year=year, count=count) for each in sentences)
    if not is_true:
        year, count = year + chance.randint(6, 40), count + chance.randint(200, 500)
    claim = chance.choice(sentences).format(name=name, year=year, count=count)
    return Item(new_key(), name, "", "", claim, [BriefPassage(f"Source - {name}", text)])
