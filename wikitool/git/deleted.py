"""What the files said that a branch's commits have deleted."""

from wikitool.git.process import maybe
from wikitool.git.repository import Git

_PLAIN_DIFF = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--text")


def deleted_lines(git: Git, pattern: str, start: str) -> list[str]:
    """The lines with this start in deleted files that match `pattern`. It walks all history."""
    query = ("log", "--format=", "--patch", "--diff-filter=D", *_PLAIN_DIFF, f"-G^{start}")
    patch = maybe(git, *query, "HEAD", "--", pattern) or ""
    return [line[1:] for line in patch.splitlines() if line.startswith(f"-{start}")]
