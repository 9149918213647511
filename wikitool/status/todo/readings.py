"""The tasks of the audit: claims that a reader bore out in part, and those that none has read."""

from collections.abc import Iterator

from wikitool.claims.verdicts import CLAIMS, readings_with
from wikitool.status.todo.kind import Item, Kind, command
from wikitool.status.todo.phrases import shortened


class PartlySupported(Kind):
    name = "partly"

    def items(self) -> Iterator[Item]:
        if not self.snapshot.audit_records:
            return
        for row, reading in readings_with(self.snapshot, "partly"):
            data = row.ordinal, reading.reason
            yield Item(row.path, 0, f"{row.path}\0{row.key}", [row.path], data=data)

    def line(self, item: Item) -> int:
        return self._claim(item)[0]

    def text(self, item: Item) -> str:
        reason = shortened(item.data[1]) or "no reason was given"
        return f'{reason} (of "{shortened(self._claim(item)[1], 120)}")'

    def facts(self, item: Item) -> object:
        return item.data[1]

    def _claim(self, item: Item) -> tuple[int, str]:
        from wikitool.claims.claim import claims_in

        claim = claims_in(self.snapshot.page(item.path))[item.data[0]]
        return claim.line, claim.text


class Unread(Kind):
    """All unread claims are one item, since verdicts do not count at the gate."""

    name = "unaudited"

    def items(self) -> Iterator[Item]:
        table = self.snapshot.table(CLAIMS)
        if count := table.select("SELECT count(*) FROM claims WHERE turn > 0")[0][0]:
            first = "SELECT path FROM claims WHERE turn > 0 ORDER BY turn, path LIMIT 1"
            yield Item(table.select(first)[0][0], 0, "", data=count)

    def amount(self, items: list[Item]) -> int:
        return sum(item.data for item in items)

    def text(self, item: Item) -> str:
        return "the riskiest are on this page"

    def facts(self, item: Item) -> object:
        query = "SELECT group_concat(key) FROM claims WHERE turn > 0"
        return sorted(self.snapshot.table(CLAIMS).select(query)[0][0].split(","))

    def command(self, items: list[Item]) -> str:
        return command("audit")
