"""What a planned edit would change, as a unified diff."""

from collections.abc import Mapping

from wikitool.wiki.plan import Plan


def diff_of(plan: Plan) -> str:
    return unified_diff({path: (plan.original(path), data) for path, data in plan.changes.items()})


def unified_diff(versions: Mapping[str, tuple[bytes | None, bytes | None]]) -> str:
    import difflib

    lines = []
    for path, (old, new) in sorted(versions.items()):
        old_name = "/dev/null" if old is None else f"a/{path}"
        new_name = "/dev/null" if new is None else f"b/{path}"
        if b"\0" in (old or b"") + (new or b""):
            lines.append(f"Binary files {old_name} and {new_name} differ\n")
            continue
        for line in difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=1):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)


def _lines(data: bytes | None) -> list[str]:
    return [line.decode(errors="replace") for line in (data or b"").splitlines(keepends=True)]
