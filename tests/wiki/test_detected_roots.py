"""The roots of a wiki that does not name them."""

import pytest

from wikitool.layout import detect_roots, top_folders


@pytest.mark.parametrize(
    ("folders", "pages", "raw"),
    [
        ("Wiki/Concepts Raw", "Wiki", "Raw"),
        ("Wiki/RAW", "Wiki", "Wiki/RAW"),
        ("knowledge/wiki knowledge/raw docs src", "knowledge/wiki", "knowledge/raw"),
        ("Archive Projects", ".", "raw"),
        ("app/wiki src", ".", "raw"),
        ("a/wiki a/raw b/wiki b/raw", ".", "raw"),
    ],
)
def test_roots_in_capitals_or_inside_a_project(tmp_path, folders, pages, raw):
    for name in folders.split():
        (tmp_path / name).mkdir(parents=True)
    assert detect_roots(top_folders(str(tmp_path))) == ((pages,), (raw,))
