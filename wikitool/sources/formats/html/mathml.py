"""Write a web page's formula on one line, as a person would type it."""

from selectolax.lexbor import LexborNode

from wikitool.sources.formats.inline import bracketed, fraction, off_baseline

_DEEPEST_FORMULA = 50


def formula(node: LexborNode, depth: int = 0) -> str:
    """A MathML element as text. What follows a script is unknown, so a letter is assumed to."""
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _DEEPEST_FORMULA:
        return " ".join(node.text(separator=" ").split())
    parts = [formula(child, depth + 1) for child in children]
    match node.tag, parts:
        case "mfrac", [numerator, denominator]:
            return fraction(numerator, denominator)
        case "msup" | "mover", [base, above]:
            return base + off_baseline(above, raised=True, after="x")
        case "msub" | "munder", [base, below]:
            return base + off_baseline(below, raised=False, after="x")
        case "msubsup" | "munderover", [base, below, above]:
            lowered = off_baseline(below, raised=False)
            return base + lowered + off_baseline(above, raised=True, after="x")
        case "mroot", [radicand, degree]:
            return f"{off_baseline(degree, raised=True)}√{bracketed(radicand)}"
        case "msqrt", _:
            return "√" + bracketed("".join(parts))
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else ", ").join(parts)
    return "".join(parts)
