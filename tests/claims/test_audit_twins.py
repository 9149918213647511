"""A verdict that follows its claim must not land on the same words elsewhere."""

import pytest
from audit_readers import audit_all, honest

OPENED = "It opened in 1950."


@pytest.mark.parametrize("change", ["move", "reword", "delete"])
def test_a_twin_that_nobody_read_is_never_confirmed(wiki, change):
    wiki.write("raw/guide.txt", f"The zoo is small. {OPENED} The museum is older.\n")
    for name in ("Museum", "Zoo"):
        wiki.page(name, OPENED, sources="[guide.txt]")
    audit_all(wiki, honest, "Zoo")
    if change == "reword":
        wiki.edit("kb/concepts/Zoo.md", "It opened", "The zoo opened")
    else:
        wiki.run(*(["mv", "Zoo", "Park"] if change == "move" else ["rm", "Zoo"]))
    museum, *others = (claim["support"] for claim in wiki.json("claims")["claims"])
    assert (museum, "confirmed" in others) == ("cited", change == "move")
