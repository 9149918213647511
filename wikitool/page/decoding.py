"""Decode a page as UTF-8. Any other encoding is reported, and read as well as possible."""

from json import detect_encoding


def decode(data: bytes) -> tuple[str, tuple[int, str] | None]:
    """The text, and for a page that must not be rewritten, a line and the reason."""
    if (marked := detect_encoding(data)) in ("utf-16", "utf-32"):
        return data.decode(marked, "replace"), (1, f"is {marked.upper()}, not UTF-8")
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        reason = f"is not UTF-8 (byte 0x{data[error.start]:02X})"
        return data.decode(errors="replace"), (line, reason)
    if "\0" in text:
        return "", (1, "holds NUL bytes, so it is binary or UTF-16")
    if text.startswith("---\r") and not text.startswith("---\r\n"):
        return text.replace("\r", "\n"), (1, "ends its lines with CR alone, not LF or CRLF")
    return text, None
