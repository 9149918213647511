"""Find the questions that a page leaves open, in the ways that LLM wikis write them.

## Open questions
- Do they migrate?

> [!gap]
> No source gives their weight.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.page.disputes import Callout, callouts
from wikitool.page.model import Page
from wikitool.page.names import stem
from wikitool.page.paragraphs import Kind, paragraphs

_HEADINGS = (
    "open question|unanswered question|unresolved question|outstanding question|open issue|"
    "verification[- ]pending|knowledge gap|gaps|offene frage|questions ouvertes|"
    "preguntas abiertas|открытые вопросы|开放问题|開放問題|待解决问题|未解决的问题|未解決の"
)
# A quick test on the lower-cased text, which spares most pages the parse.
_SIGN = regex(rf"{_HEADINGS}|\[!(?:gap|todo)")
_HEADING = regex(rf"(?:^[\W\d]*|(?:\band|[&/,]) *)(?:{_HEADINGS})", re.IGNORECASE)
# `[!question]` is left out, since it mostly holds a question with its answer.
_CALLOUTS = ("gap", "todo")
_NO_QUESTION = regex(
    r"~~|[\W_]*(?:$|(?:none|n/a|keine|нет|无|暂无|resolved|answered)[*_]*\s*(?:$|[^\w\s-]|- )"
    r"|none (?:yet|so far|at|currently|known|identified)\b|no open questions)",
    re.IGNORECASE,
)
_QUESTION_TYPES = ("question", "open-question", "open question", "gap")
_QUESTION_FOLDERS = frozenset(("questions", "open-questions", "gaps"))
_CLOSED = ("answered", "resolved", "closed", "done", "archived", "deprecated")
_LISTINGS = ("index", "_index", "readme")


class Question(NamedTuple):
    line: int
    text: str  # On one line.


def open_questions(page: Page) -> list[Question]:
    if not _SIGN.search(page.text.lower()):
        return []
    gaps = callouts(_CALLOUTS, page.body, page.prose, page.body_start)
    found = dict(_under_headings(page)) | {gap.start: text_of_callout(page, gap) for gap in gaps}
    texts = ((start, _on_one_line(found[start])) for start in sorted(found))
    return [Question(page.line_at(at), text) for at, text in texts if not _NO_QUESTION.match(text)]


def is_an_open_question(path: str, page: Page) -> bool:
    """Whether the whole page is an open question. Some wikis file answers in the same folder."""
    header = page.text[: page.body_start].lower()  # Most pages' fields need not be parsed.
    may_be_typed = any(name in header for name in _QUESTION_TYPES)
    is_typed = may_be_typed and page.text_of("type").lower() in _QUESTION_TYPES
    is_placed = not _QUESTION_FOLDERS.isdisjoint(path.lower().split("/")[:-1])
    if not (is_typed or is_placed) or stem(path).lower() in _LISTINGS:
        return False
    names = [*page.fields, *(section.title for section in page.sections)]
    is_answered = any(name.lower().startswith(("answer", "resolution")) for name in names)
    return not is_answered and page.text_of("status").lower() not in _CLOSED


def _under_headings(page: Page) -> Iterator[tuple[int, str]]:
    """A section's items, or its paragraphs if it has no list."""
    for section in page.sections:
        if not _HEADING.search(section.title):
            continue
        start = section.text_start
        prose = page.prose[start - page.body_start : section.end - page.body_start]
        spans = [
            (kind, first, last)
            for kind, first, last in paragraphs(prose)
            if not prose.startswith("[^", first)
        ]
        listed = [span for span in spans if span[0] is not Kind.PARAGRAPH]
        for _, first, last in listed or spans:
            margin = prose[prose.rfind("\n", 0, first) + 1 : first]
            if "[x]" not in margin.lower() and ">" not in margin:
                yield start + first, page.text[start + first : start + last]


def text_of_callout(page: Page, callout: Callout) -> str:
    """A callout's title and content, on one line."""
    rest = page.text[callout.start : callout.end].partition("\n")[2]
    return _on_one_line(f"{callout.title}\n{rest}")


def _on_one_line(text: str) -> str:
    return " ".join(word for line in text.split("\n") for word in line.lstrip("> \t").split())
