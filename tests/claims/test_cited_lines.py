"""A citation of certain lines of a file."""

import pytest

CENSUS = "The north has 120 otters.\nThey float.\nThe south has 450 otters.\nThey dive.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("marker", "is_right"),
    [
        ("^[census.md:3]", True),
        ("^[census.md#L2-L4]", True),
        ("^[census.md:1,3-4]", True),
        ("^[census.md:1, 3]", True),
        ("^[census.md:3] ^[census.md:1]", True),
        ("^[census.md:1, 2024.md]", True),
        ("^[census.md:1] ^[census.md]", True),
        ("^[census.md:1-2]", False),
        ("^[census.md#L1-L2]", False),
        ("^[census.md:1,4]", False),
        ("(source: census.md:1)", False),
    ],
)
def test_a_figure_must_stand_in_the_cited_lines(folder, marker, is_right, newline):
    folder.write("raw/census.md", CENSUS.replace("\n", newline))
    folder.write("raw/2024.md", "We saw 450 otters.")
    folder.write("wiki/zoo.md", f"There are 450 otters. {marker}")
    (claim,) = folder.json("claims", "zoo")["claims"]
    doubts = [each["kind"] for each in claim.get("doubts", [])]
    assert doubts == ([] if is_right else ["figure-elsewhere"])
    assert claim["support"] == ("cited" if is_right else "doubtful")


def test_a_reader_is_shown_the_cited_lines(folder):
    filler = "".join(f"The otters of pool {number} are fed at noon.\n\n" for number in range(90))
    folder.write("raw/zoo.md", f"{filler}Sie schlafen Hand in Hand.\n")
    folder.write("wiki/otter.md", "Otters sleep paw in paw. ^[zoo.md:181]")
    (item,) = [each for each in folder.json("audit")["items"] if "paw in paw" in each["claim"]]
    assert "Sie schlafen Hand in Hand." in str(item["passages"])
