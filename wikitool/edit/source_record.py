"""Write a source's record, whether its page holds it or a file in `work/sources/` does."""

from collections.abc import Mapping

from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.page.fields import Value
from wikitool.page.model import Page, parse
from wikitool.page.splice import remove_field, set_field
from wikitool.page.yaml_text import Text
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot
from wikitool.wiki.source_records import record_path

# One YAML document, which the parser of pages reads as frontmatter.
_EMPTY_RECORD = "---\n...\n"

Fields = Mapping[str, str | tuple[str, ...]]


def record_in(snapshot: Snapshot, source: str) -> str:
    """The file that holds the record of one of `snapshot.sources`."""
    apart = record_path(snapshot.sources[source].raw)
    return apart if apart in snapshot.files else source


def record_file(plan: Plan, source: str, raw: str) -> str:
    """Likewise as planned, and also for a raw file that has no record yet."""
    is_apart = source == raw or plan.read(record_path(raw)) is not None
    return record_path(raw) if is_apart else source


def set_record(plan: Plan, path: str, fields: Fields) -> None:
    """Change these fields in a record's file. It is made if it does not exist."""
    record = parse(_EMPTY_RECORD) if plan.read(path) is None else open_page(plan, path)
    save_page(plan, path, with_fields(path, record, fields).text)


def with_fields(path: str, page: Page, fields: Fields) -> Page:
    """An empty value removes its field."""
    values = as_values(fields)
    with splicing(path):
        for key in fields:
            page = set_field(page, key, values[key]) if key in values else remove_field(page, key)
    return page


def as_values(fields: Fields) -> dict[str, Value]:
    """Those that are not empty, as texts that YAML will not take for anything else."""
    return {
        key: Text(value) if isinstance(value, str) else list(map(Text, value))
        for key, value in fields.items()
        if value
    }
