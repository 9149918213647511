"""Code with its syntax coloured."""

from functools import lru_cache
from html import escape
from typing import Any

from wikitool.web.render.sanitiser import element

# Longer code is shown as it is written, since Pygments does not promise linear time.
_LONGEST_CODE = 20_000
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


def code_block(code: str, language: str) -> str:
    lexer = _lexer(language) if language and len(code) <= _LONGEST_CODE else None
    if lexer is None:
        return f"<pre><code>{escape(code)}</code></pre>"
    coloured = (
        element("span", name, escape(text)) if (name := _class_of(str(kind))) else escape(text)
        for kind, text in lexer.get_tokens(code)
    )
    return f"<pre><code>{''.join(coloured)}</code></pre>"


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
