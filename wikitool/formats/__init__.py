"""Bytes in, quotable text out. Each reader imports its library when it is first needed."""

from wikitool.formats.extracted import Extracted, Heading, Unreadable
from wikitool.formats.readers import extract
from wikitool.formats.sniff import suffix_for

__all__ = ["Extracted", "Heading", "Unreadable", "extract", "suffix_for"]
