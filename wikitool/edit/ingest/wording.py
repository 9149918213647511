"""Words for `ingest`, `sources list` and `survey`."""

from __future__ import annotations

import shlex
from collections import Counter
from typing import TYPE_CHECKING

from wikitool.edit.ingest.version_wording import DRY_RUN, MEND, VERSION_WORDINGS, outdated_lines
from wikitool.result import plural, some
from wikitool.search.rival_wording import bearing_lines
from wikitool.wording import Wording
from wikitool.wording.escaping import fenced
from wikitool.wording.lines import DO_IT, next_lines, note_lines, support_counts

if TYPE_CHECKING:
    from wikitool.claims.source_sections import SourceSection
    from wikitool.edit.ingest.batch import Batch, Ingested
    from wikitool.edit.ingest.outline import Outlined
    from wikitool.edit.ingest.records import Record, Sources
    from wikitool.edit.ingest.survey import Share, Survey
    from wikitool.sources.units import Bundle

_MOST_DESCRIBED = 20
_MOST_CLAIMS = 10
_RANKS = {"failed": 0, "changed": 1, "duplicate": 3}
_ITEM_NOUNS = {"mbox": "message", "maildir": "message", "zip": "file", "notebook": "cell"}


def _batch(batch: Batch) -> str:
    if batch.error and len(batch.sources) == 1:
        return ""  # The error says it all.
    described = sorted(batch.sources, key=lambda each: _RANKS.get(each.status, 2))[:_MOST_DESCRIBED]
    most_claims = max(1, _MOST_CLAIMS // max(1, sum(bool(each.bears_on) for each in described)))
    lines = [line for each in described for line in _ingested_lines(each, most_claims)]
    if (more := len(batch.sources) - _MOST_DESCRIBED) > 0:
        statuses = Counter(source.status for source in batch.sources)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
        lines.append(f"and {more} more, listed by --json; in all: {counts}")
    if batch.dry_run:
        lines.append(DRY_RUN)
    elif batch.next:
        lines += [*note_lines(batch.notes), *[f"cite: {batch.cite}"] * bool(batch.cite)]
        lines += [*[MEND] * any(each.outdated for each in batch.sources), *next_lines(batch.next)]
    return "\n".join(lines)


def _after_ingest(batch: Batch) -> str:
    """After a dry run there is no new source to show."""
    return DO_IT if batch.dry_run and batch.next else batch.next


def _ingested_lines(source: Ingested, most_claims: int) -> list[str]:
    if source.error:
        return [f"failed {source.input}: {source.error.message} -> {source.error.hint}"]
    lines = [f"{source.status} [[{source.id}]] {source.raw}", *outdated_lines(source.outdated)]
    if source.proposal:
        lines.append(f"  not in the wiki, but in proposal {source.proposal}")
    if source.related:
        lines.append("  related: " + ", ".join(f"[[{name}]]" for name in source.related_names))
    if source.wanted:
        lines.append("  wanted: " + ", ".join(f"[[{name}]]" for name in source.wanted))
    lines += [f"  {line}" for line in bearing_lines(source.bears_on, most_claims)]
    if source.section_count:
        count = plural(source.section_count, "section")
        lines.append(f"  too long for one show: {count}, each to be quoted or skipped")
        lines += _section_lines(source.sections, "  ")
        if len(source.sections) < source.section_count:
            lines.append("  `wikitool sources outline` lists the others")
    return lines


def _section_lines(sections: list[SourceSection], margin: str = "") -> list[str]:
    """Titles are the source's words, and so are fenced."""
    lines = [f"{each.state:7} {each.tokens:5} tokens  {each.title}" for each in sections]
    return [f"{margin}{line}" for line in fenced("\n".join(lines)).split("\n")] if lines else []


def _outlined(result: Outlined) -> str:
    counts = ", ".join(f"{number} {state}" for state, number in result.counts.items())
    lines = [f"[[{result.id}]] {result.raw}: {counts}", *_section_lines(result.sections)]
    if more := sum(result.counts.values()) - len(result.sections):
        lines.append(f"and {more} more; `--limit 0` lists all")
    return "\n".join([*lines, *next_lines(_after_outline(result))])


def _after_outline(result: Outlined) -> str | None:
    for section in result.sections:
        if section.state == "open":
            return shlex.join(["wikitool", "show", section.address if result.long else result.id])
    return None


def _sources(result: Sources) -> str:
    shown = result.sources[: result.limit or None]
    on_earlier: dict[str | None, set[str]] = {}
    for record in result.sources:
        on_earlier.setdefault(record.superseded_by, set()).update(record.cited_by)
    lines = [_record(each, len(on_earlier.get(each.id, set()) - {each.page})) for each in shown]
    if not shown:
        lines.append("no sources; add one with `wikitool ingest FILE`")
    if more := len(result.sources) - len(shown):
        lines.append(f"and {more} more; `wikitool sources list --limit 0` lists all")
    if result.unregistered:
        names = some(result.unregistered)
        lines.append(f"without a source page: {names}; `wikitool ingest` registers them")
    return "\n".join(lines)


def _after_listing(result: Sources) -> str | None:
    if result.unregistered:
        return shlex.join(["wikitool", "ingest", result.unregistered[0]])
    return None if result.sources else "wikitool ingest FILE"


def _record(record: Record, citing_earlier: int) -> str:
    pages = plural(len(record.cited_by), "page")
    pages += f" ({citing_earlier} on an earlier version)" if citing_earlier else ""
    quotations = f"{record.verified} of {record.quotations} quotations verified"
    newer = f"; superseded by [[{record.superseded_by}]]" if record.superseded_by else ""
    newer += f"; retracted: {record.retracted}" if record.retracted else ""
    raw = f"{record.raw} (OCR)" if record.ocr else record.raw
    name = raw if record.id == record.raw else f"[[{record.id}]] {raw}"
    claims = support_counts(record.claims)
    return f"{name}: {pages}, {quotations}; {claims}{newer}"


def _survey(survey: Survey) -> str:
    lines = []
    if repository := survey.repository:
        lines.append(f"code repository; manifests: {', '.join(repository.manifests)}")
        if repository.readme:
            lines.append(f"{repository.readme}: {repository.readme_start}")
    lines.append(
        f"{survey.folder}: {plural(survey.files, 'file')}, {plural(survey.folders, 'folder')}, "
        f"{_size(survey.bytes)}; {plural(survey.units, 'logical unit')}; "
        f"{survey.ingested} already ingested"
    )
    for entry in survey.listing or ():
        note = ", already ingested" if entry.ingested else ""
        lines.append(f"  {entry.path} ({entry.kind}, {_size(entry.bytes)}{note})")
    lines += _summary_lines(survey)
    if survey.names:
        lines += ["names, evenly drawn:", *(f"  {name}" for name in survey.names)]
    return "\n".join([*lines, *next_lines(survey.next)])


def _summary_lines(survey: Survey) -> list[str]:
    sampled = f" (of {survey.sniffed} evenly drawn)" if survey.sniffed < survey.files else ""
    largest = [f"{file.path} ({_size(file.bytes)})" for file in survey.largest]
    rows = {
        "counted as one": [_bundle(each) for each in survey.whole_folders],
        "holding many": [_bundle(each) for each in survey.containers],
        "extensions": [_share(each) for each in survey.extensions],
        f"content{sampled}": [_share(each) for each in survey.content_types],
        "subfolders": [_share(each) for each in survey.subfolders],
        f"median size {_size(survey.median_bytes)}; largest": largest,
        "already ingested, evenly drawn": survey.ingested_names,
    }
    return [f"{label}: {', '.join(items)}" for label, items in rows.items() if items]


def _share(share: Share) -> str:
    return f"{share.name} {share.files} ({_size(share.bytes)})"


def _bundle(bundle: Bundle) -> str:
    if bundle.items is None:
        return bundle.path
    items = plural(bundle.items, _ITEM_NOUNS.get(bundle.kind, "item"))
    return f"{bundle.path} ({bundle.kind}, {items})"


def _size(count: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("KB", 10**3)):
        if count >= scale:
            return f"{count / scale:.1f} {unit}"
    return f"{count} B"


WORDINGS = {
    **VERSION_WORDINGS,
    "Batch": Wording(
        _batch,
        _after_ingest,
        lambda batch: any(s.sections or s.bears_on or s.outdated for s in batch.sources),
    ),
    "Outlined": Wording(_outlined, _after_outline, lambda result: True),
    "Sources": Wording(_sources, _after_listing),
    # It holds the start of a repository's README.
    "Survey": Wording(_survey, holds_source_text=lambda survey: survey.repository is not None),
}
