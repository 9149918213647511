"""Render a page type's template in Jinja's sandbox."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from wikitool.errors import WikiError
from wikitool.page.echoes import PLACEHOLDER_START
from wikitool.page.yaml_text import Text, render
from wikitool.wiki.plan import Plan

if TYPE_CHECKING:
    from jinja2 import Template


def render_template(plan: Plan, kind: str, values: Mapping[str, str]) -> str:
    types = plan.before.settings.types
    path = types[kind].template if kind in types else ""
    if not path:
        return built_in(kind, values["body"])
    hint = f"mend the template, or `[types.{kind}] template` in wikitool.toml"
    source = plan.read(path)
    if source is None:
        raise WikiError("bad-template", f"the template {path} does not exist", hint)
    try:
        text = _compile(source).render(values)
    except Exception as error:  # A template can raise whatever Python can.
        raise WikiError("bad-template", f"{path}: {error}", hint) from None
    # A template that forgets the body must not lose it.
    return text if values["body"] in text else f"{text.rstrip()}\n\n{values['body']}\n"


def built_in(kind: str, body: str, summary_heading: str = "Summary") -> str:
    """The body of a page without a template. Most have none, and need not import Jinja."""
    if kind == "source":
        text = body or f"{PLACEHOLDER_START}summarise the source here -->"
        return f"## {summary_heading}\n\n{text}\n" if summary_heading else f"{text}\n"
    return f"{body or f'{PLACEHOLDER_START}write the page here, and cite each claim -->'}\n"


@cache
def _compile(source: bytes) -> "Template":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined, keep_trailing_newline=True
    )
    environment.filters["yaml"] = lambda value: render(Text(value))
    return environment.from_string(source.decode("utf-8-sig"))
