"""Tell quickly whether some prose can hold a figure at all."""

import re

# Passes over footnotes, their marks and the names in wikilinks, and stops at any other digit.
UP_TO_A_DIGIT = re.compile(r"(?:[^\d\[]++|\[\^[^\[\]\s]*+\](?::.*)?|\[\[[^\[\]|\n]*+|\[)*+\d")
