"""Where a wiki keeps the pages of each type."""

import posixpath
from collections import Counter, defaultdict

from wikitool.search.query.tables import FIELDS
from wikitool.wiki.settings import DEFAULT_TYPES
from wikitool.wiki.snapshot import Snapshot

# A page or two that lie elsewhere do not overrule a built-in folder, nor make a folder a type.
_FEWEST_FOR_A_HABIT = 3


def folders_by_type(snapshot: Snapshot) -> dict[str, str]:
    """For each type in use, the folder below the first page root that holds most of its pages.

    Where no page has a type, the folders themselves are the types.
    """
    settings = snapshot.settings
    folders = {
        path: posixpath.dirname(path.removeprefix(settings.home)) or "."
        for path in snapshot.roles.pages
        if path.startswith(settings.home) and not settings.is_template(path)
    }
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    examples = {}
    for row in snapshot.table(FIELDS).where("field = 'type'"):
        if row.path in folders and row.kind == "text":
            uses[row.value][folders[row.path]] += 1
            examples[row.value] = row.path
    learnt = {}
    for folded, counts in uses.items():
        folder, count = counts.most_common(1)[0]
        name = folded if folded in DEFAULT_TYPES else snapshot.outline(examples[folded]).face.type
        if name and (name not in DEFAULT_TYPES or count >= _FEWEST_FOR_A_HABIT):
            learnt[name] = folder
    if uses.keys() - {"source"}:
        return learnt
    tops = Counter(folder.partition("/")[0] for folder in folders.values() if folder != ".")
    taken = {kind.folder for kind in DEFAULT_TYPES.values()}
    habits = (top for top, count in tops.items() if count >= _FEWEST_FOR_A_HABIT)
    return {top: top for top in habits if top not in taken} | learnt
