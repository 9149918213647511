"""Find the text that a proposal moves between files, which leaving out one of them would lose."""

from collections import Counter, defaultdict

from wikitool.git.trees import Change
from wikitool.lazy import regex
from wikitool.wiki.tree import Tree

# Frontmatter and headings recur in unrelated pages, and a move rewrites links and footnote marks.
_NOT_PROSE = regex(r"(?m)\A\ufeff?---\r?\n(?s:.*?)^---|^#+ .*|\[\^[^\]\n]*\]|\]\([^)\n]*\)")
_WORD = regex(r"\w+")
_PHRASE_WORDS = 4

_Phrase = tuple[str, ...]


def moves(tree: Tree, changes: list[Change]) -> set[tuple[str, frozenset[str]]]:
    """For each line that moves out of a file, that file and the files that receive it.

    A file receives a line if it gains half of its phrases, so re-wrapping and small edits pass.
    """
    gained: dict[_Phrase, list[str]] = defaultdict(list)
    lost: list[tuple[str, set[_Phrase]]] = []
    for path, *sides in changes:
        if path.lower().endswith((".md", ".markdown", ".txt")):
            old, new = (_lines(tree.read_entry(side) if side else b"") for side in sides)
            before, after = _all_phrases(old), _all_phrases(new)
            for phrase in after - before:
                gained[phrase].append(path)
            lost += [(path, _phrases(line) - after) for line in set(old) - set(new)]
    found = set()
    for path, phrases in lost:
        shared = Counter(taker for phrase in phrases for taker in gained.get(phrase, ()))
        if takers := frozenset(taker for taker, n in shared.items() if 2 * n >= len(phrases)):
            found.add((path, takers))
    return found


def _lines(data: bytes) -> list[_Phrase]:
    prose = _NOT_PROSE.sub(" ", data.decode(errors="replace")).casefold()
    return [words for line in prose.splitlines() if (words := tuple(_WORD.findall(line)))]


def _phrases(words: _Phrase) -> set[_Phrase]:
    starts = range(max(1, len(words) - _PHRASE_WORDS + 1))
    return {words[start : start + _PHRASE_WORDS] for start in starts}


def _all_phrases(lines: list[_Phrase]) -> set[_Phrase]:
    short = {line for line in lines if len(line) < _PHRASE_WORDS}
    return short | _phrases(tuple(word for line in lines for word in line))
