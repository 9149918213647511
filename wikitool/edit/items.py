"""One edit of a batch, and the check of its shape."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wikitool.edit.batch_file import bad_edit
from wikitool.edit.outcome import Done
from wikitool.page.fields import Value
from wikitool.wiki.plan import Plan

_MAPPINGS = ("set", "add")
_STRUCTURED = (*_MAPPINGS, "remove", "tags")
_NAME_PAGES = ("to", "into", "source", "page")


class Item(NamedTuple):
    """An edit whose shape has been checked."""

    verb: str
    given: dict[str, Value]

    @property
    def subject(self) -> str:
        """What follows the verb: mostly a page."""
        return self.text(self.verb)

    def text(self, key: str) -> str:
        return str(self.given.get(key, ""))

    def mapping(self, key: str) -> dict[str, Value]:
        value = self.given.get(key)
        return value if isinstance(value, dict) else {}


class Verb(NamedTuple):
    """A kind of edit: what plans it, the keys that it needs, and those that it may have."""

    run: Callable[[Plan, Item], Done]
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()


def read_item(given: Value, verbs: Mapping[str, Verb]) -> Item:
    named = [key for key in given if key in verbs] if isinstance(given, dict) else []
    if not isinstance(given, dict) or len(named) != 1:
        raise bad_edit(f"it needs exactly one of {', '.join(verbs)}")
    name, verb = named[0], verbs[named[0]]
    keys = (*verb.needs, *verb.takes)
    checked: dict[str, Value] = {}
    for key, value in given.items():
        if key != name and key not in keys:
            raise bad_edit(
                f"`{name}` takes {', '.join(keys)}, not `{key}`; quote text that holds a comma"
            )
        if key == name or key in _NAME_PAGES:
            value = unquoted_link(value) or value
        if key not in _STRUCTURED and not isinstance(value, str):
            raise bad_edit(f"`{key}` must be text; quote it")
        if key in _MAPPINGS and not isinstance(value, dict):
            raise bad_edit(f"`{key}` must be a mapping, such as {{status: stable}}")
        checked[key] = value
    if missing := [key for key in verb.needs if key not in given]:
        raise bad_edit(f"`{name}` needs `{missing[0]}`")
    return Item(name, checked)


def unquoted_link(value: Value) -> str | None:
    """The name in a `[[Name]]` that was left unquoted, and so reached us as a list in a list."""
    match value:
        case [[str(name)]]:
            return name
    return None
