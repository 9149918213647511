"""What is known of a page that is about to be made."""

from collections.abc import Mapping
from typing import NamedTuple

from wikitool.page.fields import Value, as_list, text_of


class Draft(NamedTuple):
    path: str
    title: str
    kind: str
    description: str = ""
    body: str = ""
    fields: Mapping[str, Value] = {}  # Those that its writer gave.
    record: Mapping[str, Value] = {}  # Of the source that it stands for.

    @property
    def raw(self) -> str:
        return text_of(self.record, "raw")

    @property
    def address(self) -> str:
        return text_of(self.record, "resource")

    @property
    def sources(self) -> list[str]:
        """Only what the writer gave for the whole page: a list of sources covers every claim."""
        return [each for each in as_list(self.fields.get("sources", [])) if isinstance(each, str)]
