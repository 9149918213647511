"""SubRip and WebVTT captions as running speech, so that a quotation can cross cues."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from wikitool.sources.formats.blocks import aside, assemble
from wikitool.sources.formats.extracted import Extracted

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d?)(?:[,.](\d{1,3}))?"
_TIMING = rf"(?m)^[ \t]*{_TIME} *--> *{_TIME}.*\n?"
# Anything else between angle brackets is shown, as in "x<y and y>z".
_TAG = (
    r"(?i)</?(?:[biucv]|em|strong|ruby|font|span|lang)(?:\.[\w.-]*)?>|<(?:font|span|lang)\b[^<>]*>"
    r"|<\d[\d:.]+>|\{\\[^{}]*\}"
)
_PAUSE_SECONDS = 2.0
_PARAGRAPH_LINES = 20


class _Cue(NamedTuple):
    start: float
    end: float
    clock: str
    lines: list[str]


def read_subtitles(text: str) -> Extracted:
    """Join cues into timed paragraphs, which end with a sentence, at a pause or when long."""
    blocks: list[list[str]] = []
    previous_end = 0.0
    previous_lines: list[str] = []
    cues = sorted(_cues(text), key=lambda cue: cue.start)
    if not cues:
        return Extracted(text.removeprefix("WEBVTT"), "text")
    for start, end, clock, lines in cues:
        pause = start - previous_end
        # Automatic captions scroll: each cue repeats the line that the last one ended with.
        scrolls = pause < 0.05 and lines[:1] == previous_lines[-1:]
        is_repeat = scrolls and max(len(lines), len(previous_lines)) > 1
        previous_end, previous_lines = end, lines
        if new_lines := lines[1:] if is_repeat else lines:
            if not blocks or _ends_paragraph(blocks[-1], pause):
                blocks.append([f"[{clock}]"])
            blocks[-1] += new_lines
    return assemble(("\n".join(block) for block in blocks), "subtitles")


def _cues(text: str) -> Iterator[_Cue]:
    """The cues, split at their timing lines, since the blank lines of real files are unreliable."""
    is_webvtt = text.lstrip().startswith("WEBVTT")
    timings = list(re.finditer(_TIMING, text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        body = "\n" + text[timing.end() : following.start() if following else None]
        if following:  # The next cue's number or name stands before its time.
            name = r"\n\n.+\n\Z" if is_webvtt else r"\n\ufeff?[ \t]*\d+[ \t]*\n\Z"
            body = re.sub(name, "", body)
        if is_webvtt:
            body = re.sub(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*", "", body)
        start, end = _seconds(timing[1], timing[2]), _seconds(timing[3], timing[4])
        yield _Cue(start, end, timing[1], _spoken_lines(body))


def _ends_paragraph(lines: list[str], pause: float) -> bool:
    is_due = pause >= _PAUSE_SECONDS or len(lines) > _PARAGRAPH_LINES
    return is_due and lines[-1].endswith((".", "!", "?", "。", "！", "？"))


def _spoken_lines(cue: str) -> list[str]:
    cue = re.sub(r"<v(?:\.[\w.]+)? ([^<>]+)>", r"\1: ", cue)
    cue = re.sub(r"<rt>([^<>]*)(?:</rt>)?", lambda reading: aside(f"({reading[1]})"), cue)
    cue = re.sub(r"(?i)</?s>", "~~", re.sub(r"(?i:<br ?/?>)|\\N", "\n", cue))
    cue = re.sub(_TAG, "", cue).replace("\\h", " ")
    return [line.strip() for line in html.unescape(cue).split("\n") if line.strip()]


def _seconds(clock: str, fraction: str | None) -> float:
    units = reversed(f"{clock}.{fraction or 0}".split(":"))
    return sum(float(unit) * 60.0**power for power, unit in enumerate(units))
