"""The lines that wikitool adds to `.gitignore` and `.gitattributes`."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wikitool import layout
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import Settings

if TYPE_CHECKING:
    from wikitool.git.repository import Git

IGNORED = (".obsidian/", ".trash/", ".DS_Store", ".env")


def add_lines(plan: Plan, path: str, wanted: Iterable[str]) -> None:
    """Append the lines that a file lacks, with the file's own line ends."""
    data = plan.read(path) or b""
    present = {line.strip() for line in data.splitlines()}
    newline = b"\r\n" if b"\r\n" in data else b"\n"
    missing = [line.encode() + newline for line in wanted if line.encode() not in present]
    if missing:
        plan.write(path, data + newline * (data[-1:] not in b"\n") + b"".join(missing))


def generated_patterns(settings: Settings) -> list[str]:
    listings = [f"/{path}" for path in layout.root_listings(settings.pages[0])]
    return [*listings, f"/{settings.home}**/{layout.FOLDER_INDEX}"]


def generated_lines(settings: Settings) -> list[str]:
    # With a union merge a plain `git pull` goes through; the next publish regenerates the file.
    return [f"{_quoted(pattern)} eol=lf merge=union" for pattern in generated_patterns(settings)]


def source_line(root: str) -> str:
    return f"{_quoted(f'/{escaped(root)}/**')} -text"


def keep_bytes(plan: Plan, raw: str) -> None:
    """Stop git from changing a source's line ends, unless its whole root is marked already."""
    root = next(root for root in plan.before.settings.raw if raw.startswith(f"{root}/"))
    if source_line(root).encode() not in (plan.read(".gitattributes") or b"").splitlines():
        add_lines(plan, ".gitattributes", ["/.gitattributes merge=union", _line_for_file(raw)])


def forget_bytes(plan: Plan, raw: str) -> None:
    """Take out the line that `keep_bytes` added for a source, if it added one."""
    lines = (plan.read(".gitattributes") or b"").splitlines(keepends=True)
    kept = [line for line in lines if line.strip() != _line_for_file(raw).encode()]
    if kept != lines:
        plan.write(".gitattributes", b"".join(kept))


def _line_for_file(raw: str) -> str:
    return f"{_quoted(f'/{escaped(raw)}')} -text"


def ignore_in_this_clone(git: "Git", paths: Iterable[str]) -> None:
    """Make git ignore these paths of the wiki, by a rule that is never committed."""
    from wikitool.git.repository import own_file

    exclude = own_file(git, "info/exclude")
    exclude.parent.mkdir(exist_ok=True)
    lines = "".join(f"\n/{escaped(git.require().prefix + path)}" for path in paths)
    with exclude.open("a", encoding="utf-8", errors="surrogateescape") as file:
        file.write(re.sub(" $", r"\\ ", lines, flags=re.MULTILINE) + "\n")


def escaped(path: str) -> str:
    return re.sub(r"[*?\[\\]", r"\\\g<0>", path)


def _quoted(pattern: str) -> str:
    if not re.search(r'[\s"]', pattern):
        return pattern
    return '"' + re.sub(r'["\\]', r"\\\g<0>", pattern).replace("\n", "\\n") + '"'
