"""How much of its source a reader gets before a claim may be called unsupported."""

import pytest
from audit_readers import answer, real_keys


@pytest.mark.parametrize(
    ("claim", "is_long"),
    [
        ("The otters were sold to a travelling circus from Ghent after a quarrel.", False),
        ("Die Otter wurden nach einem Streit an einen Zirkus aus Gent verkauft.", True),
    ],
)
def test_only_a_claim_in_another_language_gets_the_long_look(wiki, claim, is_long):
    days = (f"On day {n} the otters of the north were fed." for n in range(300))
    wiki.write("raw/log.txt", " ".join(days))
    wiki.page("North", claim, sources="[log.txt]")
    second = answer(wiki, wiki.json("audit"))
    (item,) = (each for each in second["items"] if each["key"] in real_keys(wiki))
    assert (sum(len(each["text"]) for each in item["passages"]) > 3000) == is_long
