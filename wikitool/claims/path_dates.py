"""The date in a source's path, which is that source's date although its text may lack it."""

from datetime import date

from wikitool.lazy import regex

_DAY = regex(r"(?<!\d)((?:19|20)\d\d)(?:[-_./ ](\d\d?)[-_./ ](\d\d?)|(\d\d)(\d\d))(?!\d)")
_MONTH = regex(r"(?<!\d)((?:19|20)\d\d)[-_/](0[1-9]|1[0-2])(?!\d)")
_YEAR = regex(r"(?<![\d.])(?:19|20)\d\d(?!\d|\.\d)")


def date_in_path(path: str) -> str:
    """`raw/2025/3.14.md` gives `2025-03-14`. Empty if there is none."""
    if day := _DAY.search(path):
        try:
            return date(*(int(part) for part in day.groups() if part)).isoformat()
        except ValueError:  # Not a date after all, but its year may be one.
            pass
    if month := _MONTH.search(path):
        return f"{month[1]}-{month[2]}"
    return year[0] if (year := _YEAR.search(path)) else ""
