"""Read a reader's answers as models really give them: in a code fence, among prose, or as YAML."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from wikitool.claims.records import GRAVEST_FIRST, Verdict
from wikitool.errors import WikiError
from wikitool.lazy import regex

LONGEST_ANSWERS = 1_000_000
_OBJECT_START = regex(r'\{\s*"(?:key|verdict|quotation|reason)"')
_LONGEST_OBJECT = 20_000
_YAML_LIST = regex(r"(?m)^( *)- .*(?:\n(?:\1[- ] .*| *$))*|^\[[\s\S]*\]")

RawAnswers = str | Iterable[Mapping[str, Any]]


class Answer(NamedTuple):
    verdict: Verdict
    quotation: str
    reason: str


def read_answers(given: RawAnswers) -> dict[str, Answer]:
    """The answers by key. Of two to one item the later counts, since a model may draft first."""
    if isinstance(given, str) and len(given) > LONGEST_ANSWERS:
        message = f"the answers are longer than {LONGEST_ANSWERS} characters"
        raise WikiError("too-large", message, "answer one batch, with short quotations")
    if isinstance(given, str):
        given = list(_json_objects(given)) or list(_yaml_entries(given.replace("\r\n", "\n")))
    answers = {}
    for entry in given:
        fields = {str(k).lower(): v for k, v in entry.items()} if isinstance(entry, Mapping) else {}
        key, verdict, quotation, reason = (
            _text(fields.get(name)) for name in ("key", "verdict", "quotation", "reason")
        )
        if key and (known := next((v for v in GRAVEST_FIRST if v == verdict.lower()), None)):
            answers[key] = Answer(known, quotation, reason)
    if not answers:
        raise WikiError(
            "bad-answers",
            "no answer was found; nothing was recorded",
            "give a JSON or YAML list of {key, verdict, quotation, reason}, where the verdict is "
            "supported, partly, unsupported or contradicted",
        )
    return answers


def _json_objects(text: str) -> Iterator[Any]:
    """The answer objects, each parsed on its own, so that a broken one loses no other."""
    decoder = json.JSONDecoder(strict=False)
    for start in _OBJECT_START.finditer(text):
        with suppress(ValueError, RecursionError):
            yield decoder.raw_decode(text[start.start() : start.start() + _LONGEST_OBJECT])[0]


def _yaml_entries(text: str) -> Iterator[Any]:
    import yaml

    problem = None
    for listed in _YAML_LIST.finditer(text):
        try:
            # This loader makes nothing but texts, lists and mappings.
            yield from yaml.load(listed[0], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            problem = problem or ("verdict" in listed[0] and error)
    if problem:
        cause = " ".join(str(problem).split())[:200]
        hint = "put quotations and reasons in double quotes, or answer in JSON"
        raise WikiError("bad-answers", f"the answers are not valid YAML: {cause}", hint)


def _text(value: object) -> str:
    text = str(value) if isinstance(value, str | int | float) else ""
    return " ".join(text.encode(errors="replace").decode().split())
