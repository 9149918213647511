"""Bytes in, quotable text out. Each reader imports its library when it is first needed."""

from wikitool.sources.formats.extracted import Extracted, Heading, Unreadable
from wikitool.sources.formats.readers import extract
from wikitool.sources.formats.sniff import suffix_for

__all__ = ["Extracted", "Heading", "Unreadable", "extract", "suffix_for"]
