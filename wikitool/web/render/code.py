"""Code with its syntax coloured, and mathematics as MathML."""

from functools import lru_cache
from html import escape
from typing import Any

from wikitool.web.render.sanitiser import element

# Longer ones are shown as they are written, since neither library promises linear time.
_LONGEST_CODE = 20_000
_LONGEST_FORMULA = 4000
_CLASSES = {
    "Token.Comment": "code-comment",
    "Token.Generic.Deleted": "code-keyword",
    "Token.Generic.Inserted": "code-string",
    "Token.Keyword": "code-keyword",
    "Token.Literal.Number": "code-number",
    "Token.Literal.String": "code-string",
    "Token.Name.Class": "code-name",
    "Token.Name.Function": "code-name",
    "Token.Name.Tag": "code-name",
}


def code_block(code: str, info: str) -> str:
    language = info.partition(" ")[0].lower()
    if language == "math":
        return formula(code, is_block=True)
    lexer = _lexer(language) if language and len(code) <= _LONGEST_CODE else None
    if lexer is None:
        return f"<pre><code>{escape(code)}</code></pre>"
    coloured = (
        element("span", name, escape(text)) if (name := _class_of(str(kind))) else escape(text)
        for kind, text in lexer.get_tokens(code)
    )
    return f"<pre><code>{''.join(coloured)}</code></pre>"


def formula(latex: str, is_block: bool) -> str:
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    as_written = f"<code>{escape(latex)}</code>"
    if len(latex) > _LONGEST_FORMULA:
        return as_written
    try:
        tree = convert_to_element(latex, display="block" if is_block else "inline")
    except Exception:  # It has a dozen exceptions for bad input, and no base class for them.
        return as_written
    # It writes symbols as character references into the text. Its own `convert` would unescape
    # everything else too, and so turn the `<` of `\text{a<b}` into markup.
    mathml = tostring(tree, encoding="unicode").replace("&amp;#x", "&#x")
    return element("span", "formula" if is_block else "", mathml)


@lru_cache(64)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(256)
def _class_of(token_kind: str) -> str:
    return next((name for kind, name in _CLASSES.items() if token_kind.startswith(kind)), "")
