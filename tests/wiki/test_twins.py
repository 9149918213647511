"""The twins that are kept up to date equal those that a plain pass over all pages finds."""

import sqlite3
from types import SimpleNamespace

from harness import slow_property
from hypothesis import given
from hypothesis import strategies as st

from wikitool.page.sketch import HASHES, bands, overlap
from wikitool.wiki.catalog import twins

PATHS = st.sampled_from([f"{letter}.md" for letter in "abcdefghijklmn"])
# Eight stretches of two kinds each, so that sketches often share a band, and form chains.
SKETCHES = st.lists(st.sampled_from([b"x", b"y"]), min_size=8, max_size=8).map(
    lambda kinds: b"".join(kind * (HASHES // 8) for kind in kinds)
)
CHANGES = st.dictionaries(PATHS, st.one_of(SKETCHES, SKETCHES, st.sampled_from([b"", None])))


def state_of(sketches):
    return SimpleNamespace(
        revisions=sketches,
        outlines=lambda paths: [(path, SimpleNamespace(sketch=sketches[path])) for path in paths],
    )


def in_one_pass(sketches, originals_a_band):
    originals, found = [], set()
    for path, own in sorted(sketches.items()):
        sharing = (
            [other for other in originals if band in bands(sketches[other])][:originals_a_band]
            for band in bands(own)
        )
        alike = (o for others in sharing for o in others if overlap(own, sketches[o]) >= 0.7)
        if own and (original := next(alike, None)):
            found.add((path, original))
        elif own:
            originals.append(path)
    return found


@slow_property(150)
@given(st.lists(CHANGES, min_size=2, max_size=5), st.sampled_from([1, 2, 8]))
def test_after_any_changes_they_equal_those_of_one_pass(steps, originals_a_band):
    db, table, sketches = sqlite3.connect(":memory:"), twins.Twins(originals_a_band), {}
    table.build(db, state_of(sketches), [])
    for changes in steps:
        sketches = {path: own for path, own in (sketches | changes).items() if own is not None}
        table.redo(db, state_of(sketches), sorted(changes))
        assert set(twins.find_twins(db, 99, 1)) == in_one_pass(sketches, originals_a_band)
    db.close()
