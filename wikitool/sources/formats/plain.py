"""Formats that a person reads as they are written. Their lines keep their numbers."""

from wikitool.sources.formats.extracted import Extracted


def read_text(text: str) -> Extracted:
    return Extracted(text, "text")


def read_xml(text: str) -> Extracted:
    return Extracted(text, "xml")


def read_csv(text: str) -> Extracted:
    return Extracted(text, "csv")
