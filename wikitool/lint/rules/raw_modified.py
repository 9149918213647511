"""A source is missing, or differs from its recorded hash or from what was published.

Quotations prove nothing if their source can be edited to fit them. So editing the recorded hash to
match does not help, and neither does dropping the record from a published source page. Only
another tool's log in `daily/` may change, by gaining lines at its end.
"""

import shlex
from collections.abc import Iterator

from wikitool.claims.versions import Lineage
from wikitool.lint.rule import Baseline, Flaw, Rule, Scope
from wikitool.page.names import stem
from wikitool.wiki import daily_logs
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import is_source_record, record_path


def check(scope: Scope) -> Iterator[Flaw]:
    snapshot = scope.snapshot
    mismatches = list(_hash_mismatches(snapshot))
    yield from mismatches
    if (snapshot.raw_files or snapshot.settings.configured) and (baseline := scope.baseline()):
        yield from _lost_records(snapshot, baseline)
        yield from _lost_records_apart(snapshot, baseline)
        reported = {flaw.path for flaw in mismatches}
        for raw, sha256 in _edited_since_published(snapshot, baseline).items():
            if raw not in reported and not _has_only_grown(snapshot, baseline.published, raw):
                message = "differs from the published source"
                action = (
                    f'run `wikitool sources restore "{raw}"`, which saves the edit under work/; '
                    "ingest a new version with --supersedes"
                )
                yield Flaw(1, message, action, f"edited {sha256}", path=raw)


def _has_only_grown(snapshot: Snapshot, published: Snapshot, raw: str) -> bool:
    # The published settings decide, since the others may have been edited along with the file.
    is_a_log = daily_logs.is_a_log(published.settings, raw)
    if not (is_a_log and snapshot.has_bytes(raw) and published.has_bytes(raw)):
        return False
    return daily_logs.has_grown_from(snapshot.read(raw), published.sha256s([raw])[raw])


def _hash_mismatches(snapshot: Snapshot) -> Iterator[Flaw]:
    hashes = snapshot.raw_hashes
    for page, source in snapshot.sources.items():
        record = record_path(source.raw) if page in snapshot.recorded_apart else page
        for file, recorded in source.files.items():
            if hashes.get(file) == recorded:
                continue
            action = f'run `wikitool sources restore "{stem(page)}"`'
            if file in hashes:
                fault = "differs from the hash" if recorded else "has no hash"
                message = f"{fault} recorded in {record}"
                yield Flaw(1, message, action, hashes[file], path=file)
            else:
                problem = "is missing" if snapshot.is_raw(file) else "is not in a source root"
                yield Flaw(1, f"its source {file} {problem}", action, recorded, path=record)


def _lost_records(snapshot: Snapshot, baseline: Baseline) -> Iterator[Flaw]:
    """Source pages that have lost their record. Quotations that cite them would go unchecked."""
    recorded = {file for source in snapshot.sources.values() for file in source.files}
    if recorded.issuperset(snapshot.raw_files) and not any(map(snapshot.is_raw, baseline.modified)):
        return
    published = baseline.published
    for path in filter(snapshot.is_page_path, baseline.modified):
        pages_now = [path] if snapshot.is_page(path) else snapshot.resolver.pages_named(stem(path))
        if not pages_now or any(page in snapshot.sources for page in pages_now):
            continue
        if path not in published.recorded_apart and (old := published.sources.get(path)):
            fields = {"type": "source", "raw": old.raw, "sha256": old.sha256}
            options = [word for pair in fields.items() for word in ("--set", "=".join(pair))]
            command = shlex.join(["wikitool", "touch", pages_now[0], *options])
            message = f"no longer records its source {old.raw}"
            yield Flaw(1, message, f"run `{command}`", f"lost {old.sha256}", path=pages_now[0])


def _lost_records_apart(snapshot: Snapshot, baseline: Baseline) -> Iterator[Flaw]:
    """Pages whose record in `work/sources/` is gone, or no longer names them."""
    changed = set(filter(is_source_record, baseline.modified))
    for page, old in baseline.published.recorded_apart.items() if changed else ():
        record = record_path(old.raw)
        if record in changed and snapshot.is_page(page) and page not in snapshot.sources:
            message, action = f"lost the record of {old.raw}", f"restore {record} with git"
            yield Flaw(1, message, action, f"lost {old.sha256}", path=page)


def _edited_since_published(snapshot: Snapshot, baseline: Baseline) -> dict[str, str]:
    """Each edited raw file, with its hash."""
    published = baseline.published
    raws = [p for p in baseline.modified if p in snapshot.raw_hashes and p in published.files]
    # A source keeps its id wherever its page moves.
    by_id = {stem(page): source for page, source in snapshot.sources.items()}
    pages = [path for path in baseline.modified if stem(path) in by_id]
    if any(map(is_source_record, baseline.modified)):
        pages += [page for page in published.recorded_apart if page in snapshot.sources]
    if not raws and not pages:
        return {}
    recorded = {f: sha for each in published.sources.values() for f, sha in each.files.items()}
    before = published.sha256s(raws)
    now = {raw: snapshot.raw_hashes[raw] for raw in raws}
    # Restoring the recorded bytes is the only change that a source may undergo.
    edited = {raw: sha for raw, sha in now.items() if sha not in (before[raw], recorded.get(raw))}
    for page in pages:
        old, new = published.sources.get(page), snapshot.sources.get(page) or by_id[stem(page)]
        if old and snapshot.view(Lineage).has_kept(old, new.raw):
            continue  # A new version has taken the id.
        # The raw files pair up, and so do their OCR texts.
        for (old_file, old_sha), (new_file, new_sha) in zip(
            old.files.items() if old else (), new.files.items(), strict=False
        ):
            is_rerecorded = old_sha != new_sha and old_file in published.files
            if is_rerecorded and published.sha256s([old_file])[old_file] != new_sha:
                edited[new_file] = new_sha
    return edited


RULE = Rule(
    "raw-modified",
    "error",
    reason=__doc__,
    holds_in_templates=True,
    example={
        "raw/census.txt": "Edited after it was ingested.\n",
        "kb/Source - Census.md": "---\ntype: source\nraw: raw/census.txt\nsha256: 9f86d081\n---\n",
    },
    check_wiki=check,
    asks_git=True,
)
