"""Words for `index rebuild`."""

from wikitool.lint.generated.rebuild import Rebuilt
from wikitool.result import plural, some
from wikitool.wording import Wording
from wikitool.wording.lines import next_lines


def _rebuilt(result: Rebuilt) -> str:
    lines = [f"adopted {old}; its text is kept in {new}" for old, new in result.adopted.items()]
    if result.changed:
        verb = "rebuilt" if result.written else "out of date:"
        count = plural(len(result.changed), "generated file")
        lines.append(f"{verb} {count}: {some(result.changed)}")
    else:
        lines.append("up to date")
    if result.hand_written:
        lines.append(f"hand-written, left alone: {some(result.hand_written)}")
    return "\n".join([*lines, *next_lines(_after_rebuild(result))])


def _after_rebuild(result: Rebuilt) -> str | None:
    if result.hand_written:
        return "`wikitool index rebuild --adopt` hands them over and keeps their text"
    return None


WORDINGS = {"Rebuilt": Wording(_rebuilt, _after_rebuild)}
