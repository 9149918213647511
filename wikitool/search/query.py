"""A query is text. Quotes mean a phrase, and nothing else is syntax."""

import re
from typing import NamedTuple

from wikitool.page.analyser import Analyser

_PHRASE = re.compile(r'["“„「«]([^"“”„「」«»]+)["”“」»]')
_MOST_TERMS = 200


class Query(NamedTuple):
    text: str
    terms: list[str]
    phrases: list[str]  # Each is its terms, joined by spaces.


def parse_query(text: str, analyser: Analyser) -> Query:
    phrases = [phrase for phrase in map(analyser.joined, _PHRASE.findall(text)) if phrase]
    return Query(text, list(dict.fromkeys(analyser.joined(text).split()))[:_MOST_TERMS], phrases)
