"""Work out which published claims the owner means, and what is to stand in their place."""

import re
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from typing import NamedTuple

from wikitool.claims.claim import Claim, claims_in
from wikitool.claims.contexts import contexts_of, readable
from wikitool.edit.addresses import existing_section
from wikitool.edit.corrections.rewrite import find_run, sides_of, words_key
from wikitool.edit.phrases import splits_a_word
from wikitool.errors import WikiError
from wikitool.page.model import Page
from wikitool.page.names import composed
from wikitool.page.paragraphs import Kind
from wikitool.page.secrets import redact
from wikitool.result import some

_LONGEST_TEXT = 2000
_ALIKE = 0.6
_ANY_QUOTE_MARK = str.maketrans("‘’“”", "''\"\"")


class Request(NamedTuple):
    """What the owner asked for. `old` is a claim, its id, or some words of it."""

    old: str
    new: str
    section: str = ""
    settles: bool = False


class Meant(NamedTuple):
    claims: list[Claim]  # Those of the published page that are replaced, or vouched for.
    old: list[str]
    new: str
    section: str


def checked(old: str | None, new: str | None, section: str, settles: bool) -> Request:
    if new is None:
        message = "--new is missing"
        raise WikiError("bad-usage", message, 'give the right words, or --new "" to strike out')
    if old is not None and not old.strip():
        raise WikiError("bad-usage", "--old is empty", "to vouch or to add, leave it out")
    old, new = (" ".join(words.split()) for words in (old or "", new))
    if max(len(old), len(new)) > _LONGEST_TEXT:
        message = f"a claim has at most {_LONGEST_TEXT} characters"
        raise WikiError("too-large", message, "correct one sentence at a time")
    if not old and not new:
        raise WikiError("bad-usage", "there are no words to vouch for", "give --new or --old")
    if settles and old:
        hint = "give the side that is right as --new, and no --old"
        raise WikiError("bad-usage", "--settle keeps one side as it is", hint)
    if re.search("[\0-\x1f\ud800-\udfff]", old + new):
        raise WikiError("bad-text", "those words are not plain text", "pass text as UTF-8")
    # A sentence that was copied from the page's file brings its footnote marks along.
    old, new = (re.sub(r"\[\^[^\[\]\s]+\](?!:)", "", words).strip() for words in (old, new))
    return Request(old, new, section, settles)


def meant(request: Request, path: str, published: Page, on_disk: Page) -> Meant:
    section, headings = request.section, [readable(each.title) for each in published.sections]
    if section and section not in headings:
        section = headings[existing_section(path, published, section)]
    if request.old:
        if not (found := _holding(request, published, section)):
            raise _not_published(request, path, published, on_disk)
        claims, new = found
        is_the_same = words_key(new) == words_key(_joined(claims))
        old = [] if is_the_same else [claim.text for claim in claims]
        return Meant(claims, old, new, _heading(published, claims[0]))
    whole = _places(request.new, published, section, only_whole=True)
    if request.settles:
        return _winning_side(path, published, [run for run, _ in whole if run[0].dispute])
    if whole:
        claims = _only_place(whole)[0]
        return Meant(claims, [], _joined(claims), _heading(published, claims[0]))
    if _places(request.new, published, section):
        message = f"those words are only a part of a claim of {path}"
        raise WikiError("no-such-text", message, "give the whole sentence")
    if not (edited := find_run(on_disk, [request.new], section)):
        return Meant([], [], request.new, section)
    claims = _replaced_by(edited, on_disk, published)
    if not claims and edited[0].kind is not Kind.PARAGRAPH:
        message = f"that row or item of {path} is not published yet"
        raise WikiError("not-published", message, "publish it first, then vouch for it")
    heading = _heading(published, claims[0]) if claims else _heading(on_disk, edited[0])
    return Meant(claims, [claim.text for claim in claims], _joined(edited), heading)


def has_words(text: str, words: str) -> bool:
    """Whether the text holds these as whole words: a 3 is not found in 30."""
    spans = (found.span() for found in re.finditer(re.escape(words), text))
    is_within = any(not any(splits_a_word(text, at) for at in span) for span in spans)
    return is_within or words_key(words) == words_key(text)


def _holding(request: Request, page: Page, section: str) -> tuple[list[Claim], str] | None:
    """The claims that hold the old words, and their text with the new words in place."""
    with_the_id = [c for c in claims_in(page) if c.id == request.old.lower()]
    places = _places(with_the_id[0].text if with_the_id else request.old, page, section)
    if not places:
        return None
    claims, (start, end) = _only_place(places)
    text = composed(_joined(claims))
    if not request.new and end - start < len(text):
        message = f'--old is only a part of "{redact(text)}"'
        ways = "as --old alone to strike it out, or with all that stays as --new"
        raise WikiError("no-such-text", message, f"give the whole claim: {ways}")
    return claims, text[:start] + request.new + text[end:]


_Place = tuple[list[Claim], tuple[int, int]]


def _places(words: str, page: Page, section: str, only_whole: bool = False) -> list[_Place]:
    """Each run of claims that holds these words, with their span in its text. Whole claims win."""
    claims = claims_in(page)
    headings = [context.heading for context in contexts_of(page, claims)]
    chosen = [claim for claim in claims if not section or headings[claim.ordinal] == section]
    phrase = re.compile(re.escape(composed(words).translate(_ANY_QUOTE_MARK)))
    whole: list[_Place] = []
    parts: list[_Place] = []
    for _, group in groupby(chosen, lambda claim: claim.paragraph):
        paragraph = list(group)
        texts = [composed(claim.text) for claim in paragraph]
        whole += [([c], (0, len(composed(c.text)))) for c in paragraph if _is_worded(c, words)]
        joined, starts = " ".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
        ends = [start - 1 for start in starts[1:]]
        for found in phrase.finditer(joined.translate(_ANY_QUOTE_MARK)):
            start, end = found.span()
            if not (splits_a_word(joined, start) or splits_a_word(joined, end)):
                held = [n for n in range(len(texts)) if starts[n] < end and start < ends[n]]
                span = start - starts[held[0]], end - starts[held[0]]
                is_whole = len(held) > 1 and (start, end) == (starts[held[0]], ends[held[-1]])
                (whole if is_whole else parts).append(([paragraph[n] for n in held], span))
    return whole or ([] if only_whole else parts)


def _is_worded(claim: Claim, words: str) -> bool:
    """Whether these are the claim's words, as in the file or as a reader sees them."""

    def key(text: str) -> str:
        return words_key(text.translate(_ANY_QUOTE_MARK).strip("| "))

    return key(words) in (key(claim.text), key(claim.shown_words))


def _only_place(places: list[_Place]) -> _Place:
    if len(places) > 1:
        lines = some([str(claims[0].line) for claims, _ in places], 10)
        message = f"those words stand in {len(places)} places, at lines {lines}"
        raise WikiError("ambiguous-text", message, "give the whole sentence, or its --section")
    return places[0]


def _winning_side(path: str, page: Page, runs: list[list[Claim]]) -> Meant:
    sides = sides_of(page, runs[0][0]) if runs else []
    if len(sides) < 2:
        message = f"those words are no side of a dispute in {path}"
        raise WikiError("no-such-dispute", message, "copy one side as --new, or leave out --settle")
    winner = next(side for side in sides if side[0].paragraph == runs[0][0].paragraph)
    old = [claim.text for side in sides if side is not winner for claim in side]
    claims = [claim for side in sides for claim in side]
    return Meant(claims, old, _joined(winner), _heading(page, winner[0]))


def _replaced_by(edited: list[Claim], on_disk: Page, published: Page) -> list[Claim]:
    """The published claim that an edit by hand has replaced with these, if any."""
    was = claims_in(published)
    before, now = ([words_key(c.text) for c in claims] for claims in (was, claims_in(on_disk)))
    new = _joined(edited)
    changes = SequenceMatcher(None, before, now, autojunk=False).get_opcodes()
    for _, first, end, low, high in changes:
        if low <= edited[0].ordinal < high and first < end:
            if (end - first, high - low) == (1, len(edited)):
                return [was[first]]
            best = max(was[first:end], key=lambda claim: _likeness(claim.text, new))
            return [best] if _likeness(best.text, new) >= _ALIKE else []
    return []


def _not_published(request: Request, path: str, published: Page, on_disk: Page) -> WikiError:
    if _places(request.old, on_disk, "") and not _places(request.old, published, ""):
        message = f"those words of {path} are not published yet"
        return WikiError("not-published", message, "publish them first")
    texts = [claim.text for claim in claims_in(published)]
    nearest = max(texts, key=lambda text: _likeness(text, request.old), default="")
    is_near = _likeness(nearest, request.old) >= _ALIKE
    shown = f'; the nearest is "{redact(nearest)}"' if is_near else ""
    hint = f"copy --old from `wikitool claims`, which lists the claims of {path}"
    return WikiError("no-such-text", f"no claim of {path} has those words{shown}", hint)


def _likeness(one: str, other: str) -> float:
    from rapidfuzz import fuzz

    return fuzz.ratio(one[:_LONGEST_TEXT], other[:_LONGEST_TEXT]) / 100


def _joined(claims: list[Claim]) -> str:
    return " ".join(claim.text for claim in claims)


def _heading(page: Page, claim: Claim) -> str:
    return contexts_of(page, claims_in(page))[claim.ordinal].heading
