"""Name a Slack export's speakers, whom a day's file (CHANNEL/2026-03-02.json) gives by id."""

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
def _names(users: Path, mtime: int) -> dict[str, str]:
    """The users' names by id. Thousands of days share one list, so it is cached by its `mtime`."""
    try:
        return {
            user["id"]: _name(user | (user.get("profile") or {}))
            for user in json.loads(users.read_bytes())
        }
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}  # The file is not Slack's list of users, so the ids stay unresolved.


def _name(user: dict[str, object]) -> str:
    name = user.get("real_name") or user.get("display_name") or user.get("name") or ""
    # The name goes into a source page, where brackets could be read as a link.
    return " ".join(re.sub(r"[\[\]\x00-\x1f\ud800-\udfff]", " ", str(name)).split())
