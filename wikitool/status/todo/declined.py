"""The records of declined tasks. Each is a new file, so that two clones never conflict.

A record holds digests and no names, since a task may be about a file that git ignores.
"""

import json
import os
from datetime import UTC, datetime
from typing import NamedTuple

from wikitool.layout import WORK_PREFIX
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.plan import Plan
from wikitool.wiki.snapshot import Snapshot

DECLINED_PREFIX = f"{WORK_PREFIX}declined/"


class Decline(NamedTuple):
    reason: str
    date: str
    record: str  # The file that keeps it. Deleting that brings the task back.


class Declines:
    def __init__(self, snapshot: Snapshot) -> None:
        self.damaged: list[str] = []
        # By kind, then by an item's id, then by the digest of its facts at the time.
        self.of_kind: dict[str, dict[str, dict[str, Decline]]] = {}
        for path in snapshot.roles.others:
            if path.startswith(DECLINED_PREFIX) and snapshot.has_bytes(path):
                try:
                    self._add(path, snapshot.read_page(path))
                except (OSError, TooLarge, ValueError, LookupError, TypeError, RecursionError):
                    self.damaged.append(path)

    def _add(self, path: str, data: bytes) -> None:
        record = json.loads(data)
        decline = Decline(str(record["reason"]), str(record["date"]), path)
        for item, facts in dict(record["items"]).items():
            self.of_kind.setdefault(record["kind"], {}).setdefault(item, {})[facts] = decline


def write_record(plan: Plan, kind: str, facts_by_item: dict[str, str], reason: str) -> None:
    today = datetime.now(UTC)
    record = {"kind": kind, "reason": reason, "date": f"{today:%Y-%m-%d}", "items": facts_by_item}
    text = json.dumps(record, ensure_ascii=False, indent=2) + "\n"
    name = f"{today:%Y%m%d}-{kind}-{os.urandom(4).hex()}.json"
    plan.write(DECLINED_PREFIX + name, text.encode(errors="replace"))
