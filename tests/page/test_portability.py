import pytest

from wikitool.page.portability import unportable_paths, why_unportable


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("kb/TCP: basics.md", "`:`"),
        ("kb/a\\b.md", "`\\`"),
        ("kb/tab\t.md", "control character"),
        ("kb/etc./a.md", "end in a dot"),
        ("kb/a.md ", "or a space"),
        ("kb/Aux.md", "name Aux"),
        ("kb/com1/a.md", "name com1"),
        ("GIT~1/a.md", "name GIT~1"),
        ("raw/caf\udce9.txt", "valid Unicode"),
        ("kb/" + "獺" * 90 + ".md", "255 bytes"),
        ("kb/" + "folder/" * 40 + "a.md", "240 characters"),
    ],
)
def test_the_reason_names_what_is_wrong(path, words):
    assert words in why_unportable(path)


@pytest.mark.parametrize(
    "path", ["kb/§ 35a EStG.md", "kb/Console.md", "kb/com10.md", ".gitignore", "kb/什么？.md"]
)
def test_ordinary_names_are_portable(path):
    assert why_unportable(path) is None


def test_names_that_differ_only_in_case_or_accent_encoding_clash():
    old, new = ["kb/Otter.md", "kb/Caf\xe9.md"], ["kb/otter.md", "kb/Cafe\u0301.md", "kb/Dam.md"]
    reasons = unportable_paths(new, old + new)
    assert [reason.rpartition(" ")[2] for reason in reasons.values()] == old
    assert list(reasons) == new[:2]
