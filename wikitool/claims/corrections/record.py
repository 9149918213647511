"""The record of a correction: one file under `work/corrections/`, written once.

It is a Markdown file whose frontmatter holds it all, so that Obsidian and GitHub show it.
"""

from typing import NamedTuple

import msgspec

from wikitool.layout import CORRECTIONS_PREFIX
from wikitool.page.names import stem

LARGEST_RECORD = 64_000
_FENCE = "---\n"
_BODY = "The wiki's owner made this correction. Changing or removing this file needs approval.\n"


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    page: str
    by: str
    date: str  # In ISO form, with the time in UTC.
    reason: str
    old: list[str] = []  # The claims that were wrong. There are none if the owner only vouched.
    new: str = ""  # What stands in their place; empty if they were struck out.
    title: str = ""  # Of the page. It says what an "it" in the old words meant.
    section: str = ""
    dispute: str = ""  # "settled", if `old` and `new` were the sides of one.
    claims: list[str] = []  # The keys of the claims that it states.
    # The keys that earlier records stated and no longer do, by those records' names.
    replaces: dict[str, list[str]] = {}
    # Set if the claim was in unpublished work, so that the record was published ahead of it: the
    # `version_of` the page as it was published then.
    ahead_of: str = ""


class Correction(NamedTuple):
    path: str
    record: Record

    @property
    def name(self) -> str:
        return stem(self.path)


def path_of(name: str) -> str:
    return f"{CORRECTIONS_PREFIX}{name}.md"


def version_of(entry: str | None) -> str:
    """A page's blob id, from its entry in a git tree; or "no page"."""
    return entry.split()[-1] if entry else "no page"


def as_file(record: Record) -> bytes:
    import yaml

    fields = msgspec.to_builtins(record)
    header = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=LARGEST_RECORD)
    return f"{_FENCE}{header}{_FENCE}{_BODY}".encode()


def record_in(data: bytes) -> Record | None:
    """Parse a record. None if the file is damaged, or is no record."""
    import yaml

    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if len(data) > LARGEST_RECORD or not text.startswith(_FENCE):
        return None
    header = text.removeprefix(_FENCE).partition(f"\n{_FENCE}")[0]
    try:
        # This loader leaves every value a string, also a date that an editor saved unquoted.
        return msgspec.convert(yaml.load(header, yaml.BaseLoader), Record)
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError):
        return None
