"""Keep a claim's verdict when a move rewrites its links, which changes its key."""

from collections.abc import Iterable

import msgspec

from wikitool.claims.audit.store import PRIVATE_PREFIX, write
from wikitool.claims.audit.subjects import Subjects
from wikitool.claims.claim import claims_in
from wikitool.claims.contexts import Context, contexts_of
from wikitool.claims.records import Judgement, Line, read_lines
from wikitool.page.secrets import redact
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot


def carry_over_links(plan: Plan, before: Snapshot, pages: Iterable[tuple[str, str]]) -> None:
    """Copy the verdicts. `pages` has the old and new path of each page whose links changed."""
    carried: dict[bool, list[Line]] = {False: [], True: []}
    for old_path, path in pages:
        read = [each for each in before.view(Subjects)[old_path] if each.judged.reading]
        page = plan.after.page(path) if read else None
        contexts = contexts_of(page, claims_in(page)) if page else []
        for subject in read if len(contexts) == before.outline(old_path).claim_count else ():
            reading, new = subject.judged.reading, contexts[subject.judged.claim.ordinal]
            if reading and _binding(new) != _binding(subject.context):
                carried[reading.record.startswith(PRIVATE_PREFIX)] += [
                    msgspec.structs.replace(line, page=path, text=redact(new.text), **_binding(new))
                    for line in read_lines(before, reading.record)
                    if isinstance(line, Judgement)
                    and (line.claim, line.date) == (subject.context.key, reading.date)
                ][:1]
    for is_private, lines in carried.items():
        write(plan, lines, is_private=is_private)


def _binding(context: Context) -> dict[str, str | None]:
    return {"claim": context.key, "heading": context.heading, "antecedent": context.antecedent_key}
