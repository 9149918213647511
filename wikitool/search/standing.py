"""What a reader must be told of a page or a source: that it, or a claim in it, no longer stands."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from wikitool.claims.verdicts import judged_claims, page_supports
from wikitool.claims.versions import withdrawal_of
from wikitool.page.fields import text_of, texts_of
from wikitool.page.names import stem
from wikitool.page.outline import Outline
from wikitool.page.secrets import redact
from wikitool.page.targets import wikilink
from wikitool.result import clipped
from wikitool.wiki.snapshot import Snapshot

_RETIRED = {"deprecated", "superseded", "obsolete", "outdated", "retracted"}
_SUCCESSOR_FIELDS = ("superseded_by", "superseded-by", "replaced_by", "replaced-by")
_LABELS = {"superseded-source": "outdated", "retracted-source": "retracted"}
_LONGEST_TEXT = 80


class Label(NamedTuple):
    """A warning on one claim."""

    line: int
    last_line: int
    label: str  # "outdated", "retracted", "doubtful" or "disputed"
    text: str  # How the claim starts.


def labels_of(snapshot: Snapshot, path: str) -> list[Label]:
    if not snapshot.is_page(path):
        return []
    counts = page_supports(snapshot, [path]).get(path, {})
    if not counts.get("doubtful") and not snapshot.outline(path).dispute_count:
        return []
    page, found = snapshot.page(path), []
    for judged in judged_claims(snapshot, [path]):
        claim, kinds = judged.claim, [doubt.kind for doubt in judged.doubts]
        names = [_LABELS[kind] for kind in kinds if kind in _LABELS][:1]
        if judged.support == "doubtful":
            names = names or ["doubtful"]
        text = clipped(redact(claim.text), _LONGEST_TEXT)
        for name in (*names, *["disputed"] * bool(claim.dispute)):
            found.append(Label(claim.line, page.line_at(claim.end - 1), name, text))
    return found


def labels_within(labels: list[Label], line: int, text: str) -> list[Label]:
    """The labels of the claims in a passage that starts on `line`."""
    last = line + text.count("\n")
    return [each for each in labels if each.line <= last and each.last_line >= line]


def notice_of(snapshot: Snapshot, path: str) -> str:
    """Say that a whole file is retracted, superseded or deprecated; empty if it is not."""
    if withdrawal := withdrawal_of(snapshot, path):
        return withdrawal
    if not snapshot.is_page(path) or not is_deprecated(outline := snapshot.outline(path)):
        return ""
    successor = successor_of(snapshot, path, outline)
    return f"deprecated; superseded by [[{stem(successor)}]]" if successor else "deprecated"


def is_deprecated(outline: Outline) -> bool:
    fields = outline.fields
    return (
        not _RETIRED.isdisjoint(map(str.lower, texts_of(fields, "status")))
        or text_of(fields, "deprecated").lower() in ("true", "yes")
        or bool(_named_successor(fields))
    )


def successor_of(snapshot: Snapshot, path: str, outline: Outline) -> str:
    from wikitool.page.links import scan_text

    name = _named_successor(outline.fields)
    target = next((link.target for link in scan_text(name)), wikilink(name))
    found = snapshot.resolver.resolve(target, path).path if name else ""
    return found if snapshot.is_page(found) and found != path else ""


def _named_successor(fields: Mapping[str, Any]) -> str:
    value = next(filter(None, map(fields.get, _SUCCESSOR_FIELDS)), "")
    while isinstance(value, list):  # To YAML, an unquoted [[Name]] is a list in a list.
        value = value[0] if value else ""
    is_named = isinstance(value, str) and value.lower() not in ("null", "none", "~", "false", "-")
    return value if is_named else ""


def after_successors(snapshot: Snapshot, order: list[str], most: int) -> list[str]:
    """Among the first `most`, a deprecated page follows its successor, which takes its place."""
    newer = {
        path: successor_of(snapshot, path, outline)
        for path, outline in snapshot.outlines(filter(snapshot.is_page, order[:most]))
        if is_deprecated(outline)
    }
    placed: dict[str, None] = {}
    for path in order:
        line = [path]
        while (successor := newer.get(line[-1])) and successor not in line:
            line.append(successor)
        placed |= dict.fromkeys(reversed(line))
    return list(placed)
