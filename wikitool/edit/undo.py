"""`undo`: put back the exact bytes from before the last edit."""

from wikitool.edit.outcome import Edited, unified_diff
from wikitool.errors import WikiError
from wikitool.result import plural, some
from wikitool.wiki.handle import WikiHandle


def undo(wiki: WikiHandle, dry_run: bool = False) -> Edited:
    with wiki.writing(dry_run) as plan:
        record = wiki.journal.last()
        if record is None:
            hint = "`wikitool revert COMMIT` takes back a publish"
            raise WikiError("nothing-to-undo", "there is no edit to undo", hint)
        # A rebuild since then is nobody's work, and may be overwritten.
        rebuilt = set(plan.before.roles.generated)
        if edited := [path for path in wiki.journal.edited_since(record) if path not in rebuilt]:
            message = (
                f"{some(edited)} changed after the last edit ({record.label}); nothing was undone"
            )
            raise WikiError("changed-since", message, "take the change back by hand, or with git")
        versions = {entry.path: (plan.read(entry.path), entry.before) for entry in record.entries}
        if not dry_run:
            wiki.journal.revert_last()
    summary = f"undid {record.label}: {plural(len(versions), 'file')} restored"
    return Edited(
        [summary], "", list(versions), [], dry_run, unified_diff(versions) if dry_run else ""
    )
