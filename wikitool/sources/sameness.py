"""Whether two readings of a source are the same text, or at least the same document."""

import re
import unicodedata

from wikitool.sources.formats import Extracted
from wikitool.sources.quotes.prose import prose

# In these, what looks like Markdown is content.
_LITERAL_KINDS = ("text", "csv", "xml", "json")
_LONGEST_COMPARED = 50_000
_EMPHASIS = r"(?<!\d)\*+|\*+(?!\d)|(?<!\w)_+|_+(?!\w)|`|(?<=--)-+"


def is_same_text(old: Extracted, new: Extracted, only_the_article: bool = False) -> bool:
    """Whether the words are the same, whatever happened to markup, wrapping and encoding."""
    is_literal = old.kind in _LITERAL_KINDS and new.kind in _LITERAL_KINDS

    def words(source: Extracted) -> list[str]:
        text = (source.article if only_the_article else source.text).removeprefix("\ufeff")
        if not is_literal:
            text = re.sub(_EMPHASIS, "", prose(text).replace("\0", ""))
        return unicodedata.normalize("NFC", text).split()

    return words(old) == words(new)


def vocabulary(source: Extracted) -> set[str]:
    return set(re.findall(r"[\u3040-\u9fff]{1,2}|\w+", source.article.casefold()))


def word_runs(source: Extracted) -> set[int]:
    """Hashes of each four words in a row. Files from one template share words, but few runs."""
    words = re.findall(r"[\u3040-\u9fff]|\w+", source.text[:_LONGEST_COMPARED].casefold())
    return {hash(tuple(words[at : at + 4])) for at in range(len(words) - 3)}


def share_kept(old: Extracted, new: Extracted) -> float:
    """How much of the old version's vocabulary the new one has, from 0 to 1."""
    words = vocabulary(old)
    return len(words & vocabulary(new)) / len(words) if words else 1
