"""Render a page type's template in Jinja's sandbox."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from wikitool.errors import WikiError
from wikitool.page.yaml_text import Text, render
from wikitool.wiki.plan import Plan

_BUILT_IN = Path(__file__).parent.parent / "templates"


def render_template(plan: Plan, kind: str, values: Mapping[str, str]) -> str:
    path = plan.before.settings.types[kind].template
    hint = f"mend the template, or `[types.{kind}] template` in wikitool.toml"
    built_in = _BUILT_IN / ("source.md.j2" if kind == "source" else "page.md.j2")
    source = plan.read(path) if path else built_in.read_bytes()
    if source is None:
        raise WikiError("bad-template", f"the template {path} does not exist", hint)
    try:
        text = _compile(source).render(values)
    except Exception as error:  # A template can raise whatever Python can.
        raise WikiError("bad-template", f"{path}: {error}", hint) from None
    # A template that forgets the body must not lose it.
    return text if values["body"] in text else f"{text.rstrip()}\n\n{values['body']}\n"


@cache
def _compile(source: bytes) -> Template:
    environment = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined, keep_trailing_newline=True
    )
    environment.filters["yaml"] = lambda value: render(Text(value))
    return environment.from_string(source.decode("utf-8-sig"))
