"""Lines that the results of several areas share."""

from wikitool.result import plural

PUBLISH = 'wikitool publish -m "WHAT CHANGED"'
DO_IT = "nothing was written; to do it, repeat the call without the dry run"


def diff_lines(diff: str) -> list[str]:
    return [diff.rstrip("\n")] if diff else []


def note_lines(notes: list[str]) -> list[str]:
    return [f"note: {note}" for note in notes]


def next_lines(step: str | None) -> list[str]:
    return [f"next: {step}"] if step else []


def counted_list(names: list[str], total: int) -> str:
    """Join the names, and say how many of `total` are not among them."""
    listed = ", ".join(names)
    return f"{listed} and {total - len(names)} more" if total > len(names) else listed


def support_counts(counts: dict[str, int], noun: str = "claim") -> str:
    """A line such as `12 claims: 9 quoted, 3 uncited`."""
    parts = ", ".join(f"{number} {support}" for support, number in counts.items() if number)
    return f"{plural(sum(counts.values()), noun)}: {parts}" if parts else f"no {noun}s"


def after_writing(changed: list[str], dry_run: bool) -> str | None:
    if not changed:
        return None
    return DO_IT if dry_run else PUBLISH
