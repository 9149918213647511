"""Words for `init`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikitool.result import plural, some
from wikitool.wording import Wording
from wikitool.wording.lines import next_lines

if TYPE_CHECKING:
    from wikitool.edit.setup.detection import Detected
    from wikitool.edit.setup.initialise import Initialised


def _initialised(result: Initialised) -> str:
    lines = _detected_lines(result.detected) if result.detected else []
    verb = "would write" if result.dry_run else "wrote"
    lines.append(f"{verb} {some(result.written, 12)}" if result.written else "already set up")
    if result.commit:
        lines.append(f"committed {result.commit[:10]}")
    if result.needs_publish:
        lines.append(
            'run `wikitool publish -m "Set up wikitool"` before other work, '
            "or these files count against it at the gate; if it stops, approve them as it says"
        )
    return "\n".join([*lines, *next_lines(_after_init(result))])


def _detected_lines(found: Detected) -> list[str]:
    lines = [
        f"found {plural(found.page_count, 'page')} in {', '.join(found.pages)}; "
        + _source_roots(found),
        f"language {found.language}; date field {found.date_field}; "
        f"summary field {found.summary_field}",
    ]
    if house := found.house:
        lines.append(
            f"style: {house.names} names, {house.source_names} for sources; {found.links} links; "
            f"cites by {' and '.join(house.cite) or 'footnote'}"
        )
    if found.types:
        types = [f"{name} in {folder}/" for name, folder in found.types.items()]
        lines.append(f"types: {some(types, 12)}")
    if found.templates:
        lines.append(f"templates, not linted: {', '.join(found.templates)}")
    if found.to_generate:
        lines.append(
            f"the first publish will add {plural(len(found.to_generate), 'generated file')}: "
            f"{some(found.to_generate, 8)}"
        )
    if found.unused_rules:
        lines.append(f"turned off, since no page has the habit: {', '.join(found.unused_rules)}")
    if found.hand_written:
        lines += [
            f"hand-written, left alone: {some(found.hand_written)}",
            "`wikitool index rebuild --adopt` hands them over to wikitool and keeps their text",
        ]
    return lines


def _source_roots(found: Detected) -> str:
    if found.has_sources:
        return f"sources in {', '.join(found.raw)}"
    advice = "or name their folder as `raw` in wikitool.toml"
    return f"no sources: new ones go in {found.raw[0]}, {advice}"


def _after_init(result: Initialised) -> str:
    return "wikitool lint" if result.detected else "wikitool ingest FILE"


WORDINGS = {"Initialised": Wording(_initialised, _after_init)}
