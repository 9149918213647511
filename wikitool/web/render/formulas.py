"""Mathematics as MathML, which the browser typesets itself."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from wikitool.lazy import regex
from wikitool.web.render.sanitiser import element, signed

if TYPE_CHECKING:
    from math_core import LatexToMathML

_LONGEST = 4000  # The library does not promise linear time.
_ENVIRONMENT = regex(r"(?<=\\begin\{)\w+(?=\})|(?<=\\end\{)\w+(?=\})")
# Each formula is converted alone, so automatic numbers would all be (1). Obsidian gives none.
_UNNUMBERED = {name: f"{name}*" for name in ("align", "equation", "gather", "multline")}
_ENVIRONMENTS = _UNNUMBERED | {"split": "aligned", "eqnarray": "align*", "smallmatrix": "matrix"}
_LABEL = regex(r"\\label\{[^{}]*\}")
# MathJax, and so Obsidian, takes `\text{max_tokens}` as it stands. Nobody means `5%` as a comment.
_TEXT = regex(r"\\text[a-z]{0,2}\{[^{}]*\}|(?<=\d)%")
_SIGN_IN_TEXT = regex(r"(?<!\\)[_%#&]")
_MACROS = {"mbox": r"\text{#1}", "substack": r"\begin{subarray}{c}#1\end{subarray}"}
_TAG = regex(r"<m\w+ [^<>]*>")
_CLASS_OR_STYLE = regex(r' (?:class|style)="([^"]*)"')


def formula(latex: str, is_block: bool) -> str:
    """A formula's HTML. If it cannot be typeset, its source and a remark."""
    if mathml := _mathml(latex, is_block):
        classes = "formula" if is_block else "formula-in-line"
        return element("span", classes, _TAG.sub(_with_classes, mathml))
    remark = element("small", "undrawn-why", "This formula could not be typeset.")
    classes = "undrawn formula" if is_block else "undrawn"
    return element("span", classes, f"<code>{escape(latex.strip())}</code> {remark}")


def _mathml(latex: str, is_block: bool) -> str:
    from math_core import LatexError

    if len(latex) > _LONGEST:
        return ""
    latex = latex.encode(errors="replace").decode()
    latex = _ENVIRONMENT.sub(lambda name: _ENVIRONMENTS.get(name[0], name[0]), latex)
    latex = _LABEL.sub("", latex)
    latex = _TEXT.sub(lambda text: _SIGN_IN_TEXT.sub(r"\\\g<0>", text[0]), latex)
    # Authors leave out the environment that TeX wants round a `\tag`, a `&` or several lines.
    around = "align*" if "&" in latex and r"\begin" not in latex else "gather*"
    forms = [latex, f"\\begin{{{around}}}{latex}\n\\end{{{around}}}"]
    if is_block and "\\\\" in latex and r"\begin" not in latex:
        forms.reverse()
    for form in forms:
        try:
            return _converter().convert_with_local_state(form, displaystyle=is_block)
        except LatexError:
            continue
    return ""


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)


def _with_classes(tag: re.Match[str]) -> str:
    """The security policy forbids inline styles, so each becomes a class for `formulas.css`.

    That file defines only layout classes and no colours, with which a formula could hide its words.
    """
    values = _CLASS_OR_STYLE.findall(tag[0])
    styles = [style for value in values for style in value.split(";") if style.strip()]
    if not styles:
        return tag[0]
    classes = " ".join("-".join(["tex", *re.findall(r"[a-z\d]+", style)]) for style in styles)
    name, rest = re.split(r"(?=[ />])", _CLASS_OR_STYLE.sub("", tag[0]), maxsplit=1)
    return f"{name} {signed('class', classes)}{rest}"
