"""The words for results. Operations return data, and every front end words it here.

A result of the package `wikitool.AREA` is worded by `wikitool/wording/AREA.py`, which lists it by
class name in `WORDINGS`. Start-up is most of a call, so only that one file is imported, and it
imports result types for the type checker alone.
"""

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from wikitool.result import Result


class Wording(NamedTuple):
    """How one class of result is put into words."""

    text: Callable[[Any], str]
    # What to do next, if anything. The JSON gets it as `next`; `text` prints it by itself.
    next_step: Callable[[Any], str | None] = lambda result: None
    holds_source_text: Callable[[Any], bool] = lambda result: False


def text_of(result: Result) -> str:
    """The result for a terminal, without its error and warnings."""
    return wording_of(type(result)).text(result)


def forms_of(result: Result) -> list[str]:
    """Each form in which the result may be printed, for the operations that fit a token limit."""
    text = "\n".join([text_of(result), *result.warnings])
    return [text, json.dumps(result.as_json(), ensure_ascii=False, separators=(",", ":"))]


def wording_of(kind: type[Result]) -> Wording:
    area = kind.__module__.split(".")[1]
    wordings: dict[str, Wording] = import_module(f"{__name__}.{area}").WORDINGS
    return wordings[kind.__name__]
