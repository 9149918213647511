"""A field that the settings require, of all pages or of this type, is absent or empty.

`--fix` fills in `title` from the file name.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikitool.lint.generated.summaries import is_index
from wikitool.lint.rule import Flaw, Rule, page_fix
from wikitool.page.names import stem
from wikitool.page.outline import Outline
from wikitool.wiki.settings import Settings
from wikitool.wiki.snapshot import Snapshot

if TYPE_CHECKING:
    from wikitool.page.model import Page


def check(snapshot: Snapshot, path: str, outline: Outline) -> Iterator[Flaw]:
    for field in _required(snapshot.settings, outline.face.type):
        if not outline.fields.get(field) and outline.is_sound and not is_index(path):
            action = f"run `wikitool touch PAGE --set {field}=VALUE`"
            yield Flaw(1, f"has no `{field}`", action, field)


def mended(snapshot: Snapshot, path: str, page: "Page") -> str:
    from wikitool.page.splice import CannotSplice, set_field
    from wikitool.page.yaml_text import Text

    is_required = "title" in _required(snapshot.settings, page.text_of("type"))
    if page.fields.get("title") or not is_required:
        return page.text
    try:
        return set_field(page, "title", Text(stem(path))).text
    except CannotSplice:
        return page.text


def _required(settings: Settings, page_type: str) -> tuple[str, ...]:
    if page_type in settings.types:
        return settings.required + settings.types[page_type].required
    return settings.required


RULE = Rule(
    "missing-field",
    "error",
    reason=__doc__,
    example={"wikitool.toml": 'required = ["title"]\n', "kb/Otter.md": "---\ntype: concept\n---\n"},
    check_page=check,
    fix=page_fix(mended),
    may_be_a_habit=True,
)
