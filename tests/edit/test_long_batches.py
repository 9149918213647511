"""A batch plans one state of the wiki after another, and must not keep them all."""

import gc
import tracemalloc

import pytest

from wikitool import Wiki

PAGES = 1500


def move(number):
    return {"move": f"Page {number}", "to": f"Moved {number}"}


def move_heading(number):
    return {"move": f"Page {number}#Diet", "to": f"Page {number}#Food"}


def peak_bytes(api, edits):
    # In a large wiki, memory would fill up long before the collector's next turn.
    gc.disable()
    tracemalloc.start()
    try:
        assert api.apply(edits, dry_run=True).changed
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()


@pytest.mark.long
@pytest.mark.parametrize("edit", [move, move_heading])
def test_a_further_edit_keeps_no_copy_of_the_wikis_tables(wiki, edit):
    for number in range(PAGES):
        wiki.page(f"Page {number}", "## Diet\n\nFish.")
    api = Wiki(wiki.root)
    edits = [edit(number) for number in range(50)]
    api.apply(edits, dry_run=True)
    growth = (peak_bytes(api, edits) - peak_bytes(api, edits[:10])) / 40
    assert growth < 20 * PAGES  # Less than one table with an entry for each page.
