"""One edit of a batch, and the check of its shape."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wikitool.edit.batch_file import bad_edit
from wikitool.edit.outcome import Done
from wikitool.edit.shapes import unquoted_link
from wikitool.page.fields import Value, as_list
from wikitool.wiki.plan import Plan

_MAPPINGS = ("set", "add")
_STRUCTURED = (*_MAPPINGS, "remove", "tags", "tag", "where", "links_to")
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

    def texts(self, key: str) -> list[str]:
        value = self.given.get(key, "")
        items = [unquoted_link(each) or each for each in as_list(unquoted_link(value) or value)]
        if not all(isinstance(item, str) for item in items):
            raise bad_edit(f"`{key}` must be a text or a list of texts")
        return list(map(str, items))

    def flag(self, key: str) -> bool:
        answer = self.text(key).lower()
        if answer not in ("", "true", "false", "yes", "no"):
            raise bad_edit(f"`{key}` must be true or false")
        return answer in ("true", "yes")

    def mapping(self, key: str) -> dict[str, Value]:
        value = self.given.get(key)
        return value if isinstance(value, dict) else {}


class Verb(NamedTuple):
    """A kind of edit: what plans it, the keys that it needs, and those that it may have."""

    run: Callable[[Plan, Item], Done | list[Done]]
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
            problem = f"`{name}` takes {', '.join(keys)}, not `{key}`"
            raise bad_edit(f"{problem}; quote text that holds a comma")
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
