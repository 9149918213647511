"""Leaving the Chinese ranges out of a pattern changes no match."""

import re

from hypothesis import given
from hypothesis import strategies as st

from wikitool.claims.scripts import WidePattern

PATTERN = r"[^\W\d\u3040-\u9fff]+[\u3400-\u9fff]?|(?<![ \u3000-\u9fff])\d"


@given(st.text("aÄя 5\u2fff\u3000のー一中한😀"))
def test_it_matches_as_the_whole_pattern_does(text):
    assert WidePattern(PATTERN, re.I).findall(text) == re.findall(PATTERN, text, re.I)
