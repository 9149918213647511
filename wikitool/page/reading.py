"""Read a page's bytes into its facts."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence

from wikitool.page import footnotes, frontmatter, links, sections
from wikitool.page.decoding import decode
from wikitool.page.echoes import echoes
from wikitool.page.facts import (
    DATE_FIELDS,
    SUMMARY_FIELDS,
    Cited,
    Defect,
    Facts,
    ParseOptions,
    Source,
    lines,
    too_large,
)
from wikitool.page.frontmatter import Document
from wikitool.page.masking import mask
from wikitool.page.names import squash_all
from wikitool.page.secrets import find_secrets
from wikitool.page.sketch import sketch

_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def read_facts(data: bytes, options: ParseOptions) -> Facts:
    if len(data) > options.limits.page_bytes:
        return too_large(len(data), options.limits)
    text, unreadable = decode(data)
    page = frontmatter.parse(text, options.limits)
    body = page.body
    prose = mask(body)
    found = links.scan(page, prose)
    notes = footnotes.footnotes(prose, page.body_start)
    defects = list(_defects(page, prose, notes))
    if unreadable:
        defects = [d for d in defects if d.rule == "secret"]
        defects.append(Defect("unreadable-page", *unreadable, ""))
    places: dict[str, dict[str, None]] = {}
    for link in found:
        places.setdefault(link.key, {})[str(link.line)] = None
    cited = _cited(text, notes, found)
    on_web = "://" in str(page.fields.get("sources", "")) or any(
        "://" in text[note.start : note.end] for note in notes
    )
    facts = Facts(
        size=len(data),
        title=page.text_of("title"),
        type=page.text_of("type"),
        description=_first_text(page, options.summary_field, SUMMARY_FIELDS),
        updated=_first_text(page, options.date_field, DATE_FIELDS),
        stale_after=page.text_of("stale_after"),
        aliases="\n".join(page.aliases),
        tags="\n".join(page.texts_of("tags")),
        filled_fields="\n".join(key for key, value in page.fields.items() if value),
        links="\n".join(places),
        anchors="\n".join(sections.anchors(body, prose)),
        link_lines="\n".join(map(" ".join, places.values())),
        anchored_json=_encode([(k.key, k.line, k.anchor) for k in found if k.anchor]),
        cited_json=_encode(cited),
        defects_json=_encode(defects),
        source_json=_encode(_source(page, found)),
        cites_the_web=on_web,
        sketch=sketch(body),
    )
    names = (
        facts.title,
        facts.aliases,
        facts.type,
        facts.anchors,
        facts.source_json,
        str(not unreadable),
    )
    outline = (
        *names,
        facts.description,
        facts.updated,
        facts.links,
        _encode([(c.key, c.quotations) for c in cited]),
    )
    return facts._replace(names_digest=_digest(names), outline_digest=_digest(outline))


def mentioned_names(facts: Facts) -> str:
    """Each link's whole target and last part, squashed, between slashes."""
    targets = [key[1:].replace("\\", "/").rstrip("/") for key in lines(facts.links)]
    names = [*targets, *(target.rpartition("/")[2] for target in targets if "/" in target)]
    names += [name[:-3] for name in names if name[-3:].lower() == ".md"]
    return f"/{'/'.join(squash_all(names))}/"


def _digest(parts: tuple[str, ...]) -> int:
    data = "\0".join(parts).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=7).digest())


def _encode(rows: Sequence[object]) -> str:
    return _to_json(rows) if rows else ""


def _first_text(page: Document, preferred: str, known: tuple[str, ...]) -> str:
    fields = page.fields
    return next((page.text_of(key) for key in (preferred, *known) if fields.get(key)), "")


def _source(page: Document, found: list[links.Link]) -> Source | tuple[()]:
    if page.text_of("type") != "source" or not page.text_of("raw"):
        return ()
    return Source(
        str(page.fields["raw"]).strip(),
        page.text_of("sha256").lower(),
        page.text_of("resource"),
        next((link.key for link in found if link.field == "supersedes"), ""),
        page.text_of("encoding"),
    )


def _cited(text: str, notes: list[footnotes.Footnote], found: list[links.Link]) -> list[Cited]:
    cited = [Cited(k.key, k.line, [], True, True) for k in found if k.field == "sources"]
    for link, quotations, leads in footnotes.citations(text, notes, found) if notes else ():
        cited.append(Cited(link.key, link.line, quotations, leads or bool(quotations), False))
    return cited


def _defects(page: Document, prose: str, notes: list[footnotes.Footnote]) -> Iterator[Defect]:
    def line_at(position: int) -> int:
        return page.text.count("\n", 0, position) + 1

    text, offset = page.text, page.body_start
    if page.problem:
        message = f"frontmatter: {page.problem.message}"
        yield Defect("invalid-frontmatter", page.problem.line, message, "")
    for secret in find_secrets(text):
        yield Defect("secret", secret.line, secret.kind, secret.fingerprint)
    has_marks = "<<<<<<< " in text or ">>>>>>> " in text
    if has_marks and (marker := _CONFLICT.search(text[:offset] + prose)):
        yield Defect("conflict-marker", line_at(marker.start()), "holds a merge conflict", "")
    for start, _ in echoes(page.body, prose)[:100]:
        kind = "an unfilled placeholder" if text[offset + start] == "<" else "wikitool's own output"
        yield Defect("prompt-echo", line_at(offset + start), f"holds {kind}", "")
    if "[^" in prose:
        defined = {note.label for note in notes}
        # Only numbers: `[^a-z]` outside code is more often a pattern than a footnote.
        marks = {m[1]: m.start() for m in footnotes.REFERENCE.finditer(prose) if m[1].isdigit()}
        for label in sorted(marks.keys() - defined)[:100]:
            message = f"the footnote [^{label}] has no text"
            yield Defect("broken-citation", line_at(offset + marks[label]), message, label)
