"""`Plan`: what a client's set-up knows of the wiki, and what it wants written."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from wikitool.agents.clients.settings import JsonFile, TextFile

PERSON_RUNS_LIMIT = (
    "What only a person may do, such as `publish --confirm`, is refused: run it yourself, "
    "outside the client."
)
_CODE_OR_COMMENT = re.compile(
    r"^ {0,3}(`{3,}|~{3,}).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`|<!--.*?-->", re.DOTALL | re.MULTILINE
)


@dataclass
class Plan:
    read: Callable[[str], bytes | None] = field(compare=False)
    protected: list[str]  # Globs, from the wiki's root, of the files that no agent edits.
    mcp: bool
    files: list[TextFile] = field(default_factory=list, compare=False)  # Being added to.
    # Merged with what is there; the same bytes if nothing is missing.
    settings: dict[str, bytes] = field(default_factory=dict)
    copies: dict[str, bytes] = field(default_factory=dict)  # Owned whole by wikitool.
    limits: list[str] = field(default_factory=list)  # What this client cannot enforce.

    def text_file(self, path: str) -> TextFile:
        self.files.append(file := TextFile(path, self.read(path) or b""))
        return file

    def json_file(self, path: str, allows_comments: bool = False) -> JsonFile:
        self.files.append(file := JsonFile(path, self.read(path) or b"", allows_comments))
        return file

    def import_agents_file(self, path: str, line: str) -> None:
        """Make the client's own instruction file include AGENTS.md."""
        if self.read(path) and self.read(path) == self.read("AGENTS.md"):
            return  # A link to AGENTS.md, or a copy of it, would import itself.
        file = self.text_file(path)
        if _imports_agents_file(f"{file.text}\n"):
            return
        if _imports_agents_file(f"{file.text}\n\n{line}\n"):
            file.append(f"{line}\n")
        else:  # The file ends inside a code block, where an import is ignored.
            file.text = line + file.newline * 2 + file.text


def _imports_agents_file(text: str) -> bool:
    return bool(re.search(r"(?<!\S)@(\./)?AGENTS\.md\s", _CODE_OR_COMMENT.sub(" ", text)))
