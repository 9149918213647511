"""SubRip and WebVTT captions as running speech, so that a quotation can cross cues."""

import html
import re

from wikitool.formats.blocks import assemble
from wikitool.formats.extracted import Extracted

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d)[,.](\d{1,3})"
_TIMING = rf"(?m)^[ \t]*{_TIME} *--> *{_TIME}.*\n?"
_PAUSE_SECONDS = 2.0
_PARAGRAPH_LINES = 20


def read_subtitles(text: str) -> Extracted:
    """A paragraph opens with its time, and ends with a sentence: at a pause, or once long."""
    blocks: list[list[str]] = []
    previous_end = 0.0
    previous_lines: list[str] = []
    for cue in re.split(r"\n\n+|\n(?=\d+\n[\d:,.]+ *-->)", text):
        timing = re.search(_TIMING, cue)
        if not timing:
            continue
        lines = _spoken_lines(cue[timing.end() :])
        pause = _seconds(timing[1], timing[2]) - previous_end
        # Automatic captions scroll: each cue repeats the line that the last one ended with.
        scrolls = pause < 0.05 and lines[:1] == previous_lines[-1:]
        is_repeat = scrolls and max(len(lines), len(previous_lines)) > 1
        previous_end, previous_lines = _seconds(timing[3], timing[4]), lines
        if new_lines := lines[1:] if is_repeat else lines:
            if not blocks or _ends_paragraph(blocks[-1], pause):
                blocks.append([f"[{timing[1]}]"])
            blocks[-1] += new_lines
    if not previous_end:
        return Extracted(text.removeprefix("WEBVTT"), "text")
    return assemble(("\n".join(block) for block in blocks), "subtitles")


def _ends_paragraph(lines: list[str], pause: float) -> bool:
    is_due = pause >= _PAUSE_SECONDS or len(lines) > _PARAGRAPH_LINES
    return is_due and lines[-1].endswith((".", "!", "?", "。", "！", "？"))


def _spoken_lines(cue: str) -> list[str]:
    cue = re.sub(r"<v(?:\.[\w.]+)? ([^<>]+)>", r"\1: ", cue)
    cue = re.sub(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", "", cue)
    return [line.strip() for line in html.unescape(cue).split("\n") if line.strip()]


def _seconds(clock: str, fraction: str) -> float:
    units = reversed(clock.split(":"))
    return sum(int(unit) * 60.0**power for power, unit in enumerate(units)) + float(f"0.{fraction}")
