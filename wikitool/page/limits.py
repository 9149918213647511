"""The sizes past which input is refused. Each is a key of `[limits]` in the settings."""

from typing import NamedTuple


class Limits(NamedTuple):
    page_bytes: int = 8 * 2**20
    frontmatter_bytes: int = 256 * 2**10
    frontmatter_levels: int = 50
    source_bytes: int = 100 * 2**20
    archive_bytes: int = 2**30
    fetch_seconds: int = 60
    # These two only raise warnings.
    long_page_bytes: int = 64 * 2**10
    stale_days: int = 365


DEFAULT_LIMITS = Limits()
