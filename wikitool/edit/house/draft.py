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
    fields: Mapping[str, Value] = {}  # As the writer gave them.
    record: Mapping[str, Value] = {}  # The record of the source that it stands for.

    @property
    def raw(self) -> str:
        return text_of(self.record, "raw")

    @property
    def address(self) -> str:
        return text_of(self.record, "resource")

    @property
    def sources(self) -> list[str]:
        """The `sources` that the writer gave. None are added, since they cover every claim."""
        return [each for each in as_list(self.fields.get("sources", [])) if isinstance(each, str)]
