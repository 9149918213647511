"""What a planned edit would change, as a unified diff."""

from collections.abc import Mapping

from wikitool.wiki.plan import Plan


def diff_of(plan: Plan) -> str:
    return unified_diff({path: (plan.original(path), data) for path, data in plan.changes.items()})


def unified_diff(versions: Mapping[str, tuple[bytes | None, bytes | None]]) -> str:
    import difflib

    lines = []
    for path, (old, new) in sorted(versions.items()):
        names = (
            "/dev/null" if old is None else f"a/{path}",
            "/dev/null" if new is None else f"b/{path}",
        )
        if b"\0" in (old or b"") + (new or b""):
            lines.append(f"Binary files {names[0]} and {names[1]} differ\n")
            continue
        before, after = (
            [n.decode(errors="replace") for n in (d or b"").splitlines(True)] for d in (old, new)
        )
        for line in difflib.unified_diff(before, after, *names, n=1):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)
