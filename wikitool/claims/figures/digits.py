"""Tell quickly whether some prose can hold a figure at all."""

from wikitool.lazy import regex

# Passes over footnotes, their marks and the names in wikilinks, and stops at any other digit.
UP_TO_A_DIGIT = regex(r"(?:[^\d\[]++|\[\^[^\[\]\s]*+\](?::.*)?|\[\[[^\[\]|\n]*+|\[)*+\d")
