"""Whether a quotation can be evidence for a claim at all. "The" is in every source."""

from wikitool.claims.excerpt import Excerpt
from wikitool.claims.figures.qualifiers import Numbers
from wikitool.claims.vocabulary import content_of, language_of

_LEAST_CHINESE_PAIRS = 3


def bears_on(excerpt: Excerpt, claim: Numbers) -> bool:
    """It must say something, and share a word or a figure with a claim in its own language."""
    language = language_of(excerpt.quotation, claim.language)
    said, claimed = content_of(excerpt.quotation, language), content_of(claim.text, claim.language)
    least = _LEAST_CHINESE_PAIRS if language == "zh" else 2
    is_about_it = language != claim.language or not said.isdisjoint(claimed)
    if (len(said) >= least and is_about_it) or (claimed and claimed <= said):
        return True
    # Whether the figures agree is for `FigureCheck` to say.
    figures = (each.figure for each in excerpt.numbers if not each.is_a_name)
    if any(not figure.is_small_count or said for figure in figures):
        return is_about_it or any(not each.figure.is_small_count for each in claim.all)
    return False
