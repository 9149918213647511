"""Write a new page. An existing one is only ever spliced: see `splice`."""

import sys

import frontmatter
import yaml

from wikitool.page.fields import Value
from wikitool.page.limits import Limits
from wikitool.page.model import Page, parse, parse_text
from wikitool.page.sections import find_sections
from wikitool.page.splice import check_fields
from wikitool.page.yaml_text import Text, can_be_plain

_TEXT, _LIST, _MAPPING = (f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map"))


def with_frontmatter(fields: dict[str, Value], body: str, limits: Limits) -> Page:
    """Make a page. Raises `CannotSplice` unless it reads back with exactly these fields."""
    post = frontmatter.Post("")
    post.metadata = dict(fields)
    header = frontmatter.dumps(post, Dumper=_Dumper, sort_keys=False, width=sys.maxsize)
    # The body is added here, since the library would strip its white space.
    page = parse(f"{header}\n{body}", limits)
    check_fields(page, fields)
    return page


class _Dumper(yaml.BaseDumper):
    """Writes a field on one line, and quotes what a reader could take for something else."""

    def represent(self, data: dict[str, Value]) -> None:
        self.serialize(_mapping(data, is_nested=False))


def _node(value: Value, is_nested: bool) -> yaml.Node:
    if isinstance(value, list):
        items = [_node(item, is_nested=True) for item in value]
        return yaml.SequenceNode(_LIST, items, flow_style=True)
    if isinstance(value, dict):
        return _mapping(value, is_nested=True)
    if can_be_plain(value, is_nested):
        return yaml.ScalarNode(_TEXT, str(value))
    # Between double quotes, PyYAML would spell an emoji as a number.
    has_emoji = value.isprintable() and any(character > "\uffff" for character in value)
    return yaml.ScalarNode(_TEXT, str(value), style="'" if has_emoji else '"')


def _mapping(fields: dict[str, Value], is_nested: bool) -> yaml.Node:
    pairs = [(_node(Text(k), is_nested), _node(v, is_nested)) for k, v in fields.items()]
    return yaml.MappingNode(_MAPPING, pairs, flow_style=is_nested)


def without_heading(body: str, title: str) -> str:
    """Drop the heading that a body opens with, if it is the one that the body will stand under."""
    for first in find_sections(parse_text(body).sections[:1], title):
        if not body[: first.start].strip():
            return body[first.text_start :].lstrip("\n")
    return body
