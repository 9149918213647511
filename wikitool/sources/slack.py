"""What a Slack export says outside the file of one day, CHANNEL/2026-03-02.json."""

import json
import re
from functools import lru_cache
from pathlib import Path


def is_slack_day(file: Path, data: bytes) -> bool:
    is_dated = re.fullmatch(r"\d{4}-\d\d-\d\d\.json", file.name)
    return bool(is_dated and re.search(rb'"ts":\s*"\d', data) and b'"message"' in data)


def speakers_of(file: Path, data: bytes) -> tuple[str, ...]:
    """The people in the export's users.json whose ids occur in `data`, each as "ID NAME"."""
    names: dict[str, str] = {}
    for listing in ("org_users.json", "users.json"):
        if (users := file.resolve().parent.parent / listing).is_file():
            names |= _names(users, users.stat().st_mtime_ns)
    ids = {each.decode() for each in re.findall(rb'["@]([UW][A-Z0-9]+)\b', data)}
    return tuple(f"{each} {names[each]}" for each in sorted(ids) if names.get(each))


@lru_cache(2)
def _names(users: Path, version: int) -> dict[str, str]:
    """Names by id. They are cached by `version`, since thousands of days share one list."""
    try:
        return {
            user["id"]: _name(user | (user.get("profile") or {}))
            for user in json.loads(users.read_bytes())
        }
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}  # It is no list of Slack's, so the ids stay.


def _name(user: dict[str, object]) -> str:
    name = user.get("real_name") or user.get("display_name") or user.get("name") or ""
    # A page records the name, and must not take a part of it for a link.
    return " ".join(re.sub(r"[\[\]\x00-\x1f\ud800-\udfff]", " ", str(name)).split())
