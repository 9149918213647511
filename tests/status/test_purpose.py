"""`purpose.md` opens `status`, and is no page."""

import pytest

PURPOSE = "Otters of the north, for the wardens."


def test_init_starts_it_and_status_is_silent_until_it_is_written(wiki):
    assert "# Purpose" in wiki.read("purpose.md") and wiki.json("status")["purpose"] == ""
    wiki.write("purpose.md", wiki.read("purpose.md") + "Seals.\n")
    assert wiki.json("status")["purpose"] == ""
    wiki.edit("purpose.md", "# Purpose\n", f"# Purpose\n{PURPOSE}\n")
    assert wiki.json("init")["written"] == []
    assert wiki.run("status").out.startswith(f"purpose: {PURPOSE}\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("purpose.md", "Otters of the north,\nfor the wardens.\n\nMore."),
        ("purpose.md", f"\ufeff---\r\ntags: [a]\r\n---\r\nOur wiki\r\n===\r\n\r\n> {PURPOSE}"),
        ("PURPOSE.md", f"# Our wiki\n\n## Goal\n{PURPOSE}".encode("utf-16")),
        ("CLAUDE.md", f"# Rules\nBe brief.\n\n## Domain\n\n{PURPOSE}\n## Style\nPlain."),
    ],
)
def test_its_opening_is_read_however_it_was_saved_and_holds_no_claims(folder, name, content):
    folder.write("Otter.md", "They swim in the bay.")
    folder.write(name, content)
    status = folder.json("status")
    assert (status["purpose"], status["pages"], status["claims"]["uncited"]) == (PURPOSE, 1, 1)


def test_a_long_opening_is_cut(wiki):
    wiki.write("purpose.md", "Otters. " * 10_000)
    assert len(wiki.json("status")["purpose"]) == 401
