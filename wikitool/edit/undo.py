"""`undo`: put back the exact bytes from before the last edit."""

from wikitool.edit.outcome import Edited
from wikitool.errors import WikiError
from wikitool.git.trees import committed_paths
from wikitool.git.work_tree import edited_since
from wikitool.result import plural, some
from wikitool.wiki.diffs import unified_diff
from wikitool.wiki.handle import WikiHandle


def undo(wiki: WikiHandle, dry_run: bool = False) -> Edited:
    with wiki.writing(dry_run) as plan:
        record = wiki.journal.last()
        if record is None:
            hint = "`wikitool revert COMMIT` takes back a publish"
            raise WikiError("nothing-to-undo", "there is no edit to undo", hint)
        # Generated files may be overwritten, even if they were rebuilt since.
        rebuilt = set(plan.before.roles.generated)
        if edited := [path for path in wiki.journal.edited_since(record) if path not in rebuilt]:
            message = f"{some(edited)} changed after the last edit ({record.label})"
            message += "; nothing was undone"
            raise WikiError("changed-since", message, "take the change back by hand, or with git")
        versions = {entry.path: (plan.read(entry.path), entry.before) for entry in record.entries}
        committed = set(committed_paths(wiki.git, "."))
        committed.difference_update(edited_since(wiki.git, "HEAD") if committed else ())
        left_alone = [] if dry_run else wiki.journal.revert_last()
    restored = [path for path in versions if path not in left_alone]
    summary = f"undid {record.label}: {plural(len(restored), 'file')} restored"
    notes = [f"{path} was edited just now, and was left as it was saved" for path in left_alone]
    if published := [path for path in restored if path in committed and path not in rebuilt]:
        notes.append(
            f"this edit was committed already, and the history still has it: {some(published)}; "
            "publish to take it back there too, or use `wikitool revert COMMIT`"
        )
    diff = unified_diff(versions) if dry_run else ""
    return Edited([summary], "", restored, notes, dry_run, diff)
