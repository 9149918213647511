"""Add to a client's settings files without disturbing what people put there."""

import codecs
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from wikitool.agents.clients.json_splice import as_plain_json, comments_in, splice, without_comments
from wikitool.agents.shell.programs import invocations
from wikitool.errors import WikiError


def refusal(path: str, cause: str) -> WikiError:
    return WikiError(
        "bad-client-settings",
        f"cannot add to {path}: {cause}",
        f"repair {path} or move it aside, then run the set-up again",
    )


class TextFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self._bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        try:
            self.text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise refusal(path, "it is not UTF-8") from None
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    def append(self, block: str) -> None:
        """Add lines at the end, after a blank one."""
        if self.text:
            self.text += self.newline * (1 if self.text.endswith("\n") else 2)
        self.text += block.replace("\n", self.newline)

    def planned(self) -> bytes:
        return self._bom + self.text.encode()


class JsonFile(TextFile):
    """Change `root`, directly or through the methods, then ask for `planned()`."""

    def __init__(self, path: str, data: bytes, allows_comments: bool) -> None:
        super().__init__(path, data)
        if not self.text.strip():
            self.text = ""
        if not without_comments(self.text).strip():
            self.append("{}\n")
        plain = as_plain_json(self.text) if allows_comments else self.text
        try:
            self.root: dict[str, Any] = json.loads(plain, object_pairs_hook=self._unique)
        except json.JSONDecodeError as error:
            if not allows_comments and plain.startswith(("//", "/*"), error.pos):
                cause = f"line {error.lineno} has a comment, which plain JSON does not allow"
            else:
                cause = f"line {error.lineno} is not valid JSON ({error.msg})"
            raise refusal(path, cause) from None
        except (RecursionError, ValueError):
            raise refusal(path, "a value is too long or too deeply nested") from None
        if not isinstance(self.root, dict):
            raise refusal(path, "it is not a JSON object")

    def table(self, *keys: str) -> dict[str, Any]:
        table = self.root
        for depth, key in enumerate(keys, 1):
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise refusal(self.path, f"`{'.'.join(keys[:depth])}` is not an object")
        return table

    def array(self, *keys: str) -> list[Any]:
        array = self.table(*keys[:-1]).setdefault(keys[-1], [])
        if not isinstance(array, list):
            raise refusal(self.path, f"`{'.'.join(keys)}` is not a list")
        return array

    def add(self, *keys: str, items: Iterable[Any]) -> None:
        array = self.array(*keys)
        array += [item for item in items if item not in array]

    def items(self, *keys: str) -> list[Any]:
        """The list under `keys`, or an empty one. Unlike `array`, it adds nothing to the file."""
        value: Any = self.root
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, list) else []

    def remove(self, *keys: str, items: Sequence[Any]) -> None:
        """Remove items from the list under `keys`, and any list or table that this leaves empty."""
        array = self.items(*keys)
        if not any(item in array for item in items):
            return
        array[:] = [item for item in array if item not in items]
        for depth in reversed(range(len(keys))):
            table = self.table(*keys[:depth])
            if not table[keys[depth]]:
                del table[keys[depth]]

    def has_hook(self, event: str) -> bool:
        return any(map(_runs_our_hook, self.items("hooks", event)))

    def add_hook(self, event: str, entry: dict[str, Any]) -> None:
        """Add a hook, unless an entry already runs `wikitool hook`, say through `uv run`."""
        if not self.has_hook(event):
            self.array("hooks", event).append(entry)

    def add_server(self, *keys: str, **server: Any) -> None:
        self.table(*keys).setdefault("wikitool", server)

    def planned(self) -> bytes:
        old, self.text = self.text, splice(self.text, self.root)
        for lost in Counter(comments_in(old)) - Counter(comments_in(self.text)):
            cause = f"the comment {lost[:60]!r} would be lost with an entry that has to go"
            raise refusal(self.path, cause)
        return super().planned()

    def _unique(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise refusal(self.path, f"the key {key!r} occurs twice")
            table[key] = value
        return table


def hook_group(command: str, timeout: int, matcher: str | None = None) -> dict[str, Any]:
    """A hook entry as Claude Code, Codex and Gemini CLI nest it."""
    handlers = [{"type": "command", "command": command, "timeout": timeout}]
    return {"matcher": matcher, "hooks": handlers} if matcher else {"hooks": handlers}


def _runs_our_hook(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    if isinstance(entry.get("hooks"), list):
        return any(map(_runs_our_hook, entry["hooks"]))
    arguments = entry["args"] if isinstance(entry.get("args"), list) else []
    line = " ".join(map(str, [entry.get("command", ""), *arguments]))
    return any(call.command == "hook" for call in invocations(line))
