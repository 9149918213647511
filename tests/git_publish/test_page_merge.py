"""What two sides did to one page, and what a merge makes of it; None is a conflict."""

import pytest

from wikitool.git.repository import Git
from wikitool.git_publish.push.page_merge import merged_page
from wikitool.wiki.tree import Tree

COUNT = "The census of the northern coast found {} otters.\n"


def header(*lines):
    return "\n".join(["---", *lines, "---", "Text.\n"])


# The base, our version, theirs, and the result.
MERGES = {
    "paragraphs": ("A\n", "A\n\nOurs\n", "A\n\nTheirs\n", "A\n\nTheirs\n\nOurs\n"),
    "no final line end": ("- a", "- a\n- ours", "- a\n- theirs", "- a\n- theirs\n- ours"),
    "the same addition": ("A\n", "A\n\nB\n", "A\n\nB\n\nC\n", "A\n\nB\n\nC\n"),
    "an item after an edit": ("- a\n", "- a\n- b\n", "- A\n", "- A\n- b\n"),
    "an item stays in its list": ("- a\n", "- a\n- b\n", "- a\n\nC\n", "- a\n- b\n\nC\n"),
    "text stays in its section": ("A\n", "A\n\nB\n", "A\n\n## C\n", "A\n\nB\n\n## C\n"),
    "a subsection": ("A\n", "A\n\n### B\n", "A\n\n## C\n", "A\n\n### B\n\n## C\n"),
    "one new section": ("A\n", "A\n## H\n- b\n", "A\n## H\n- c\n", "A\n## H\n- c\n- b\n"),
    "footnotes": (
        "A[^1]\n\n[^1]: a\n",
        "A[^1]\n\nB[^2] `[^2]`\n\n[^1]: a\n[^2]: b\n",
        "A[^1]\n\nC[^2]\n\n[^1]: a\n[^2]: c\n",
        "A[^1]\n\nC[^2]\n\nB[^3] `[^2]`\n\n[^1]: a\n[^2]: c\n[^3]: b\n",
    ),
    "a footnote that was renumbered": (
        "B[^1]\n\n[^1]: b\n",
        "B[^1]\n\nD[^1][^2]\n\n[^1]: b\n[^2]: d\n",
        "C[^1]\n\nB[^2]\n\n[^1]: c\n[^2]: b\n",
        "C[^1]\n\nB[^2]\n\nD[^2][^3]\n\n[^1]: c\n[^2]: b\n[^3]: d\n",
    ),
    "a label that they gave to another footnote": (
        "A[^1]\n\nB\n\n[^1]: a\n",
        "A[^1]\n\nB\n\nD[^1]\n\n[^1]: a\n",
        "C[^1]\n\nB\n\n[^1]: c\n",
        "C[^1]\n\nB\n\nD[^2]\n\n[^1]: c\n\n[^2]: a\n",
    ),
    "a label that we gave to another footnote": (
        "A[^1]\n\nB\n\n[^1]: a\n",
        "C[^1]\n\nB\n\n[^1]: c\n",
        "A[^1]\n\nB\n\nD[^1]\n\n[^1]: a\n",
        "C[^1]\n\nB\n\nD[^2]\n\n[^1]: c\n\n[^2]: a\n",
    ),
    "a footnote that was mended": (
        "A[^1]\n\nB\n\n[^1]: a\n",
        "A[^1]\n\nD[^1]\n\nB\n\n[^1]: a\n",
        "A[^1]\n\nB\n\n[^1]: moved\n",
        "A[^1]\n\nD[^1]\n\nB\n\n[^1]: moved\n",
    ),
    "the same footnote": (
        "A[^1]\n\n[^1]: a\n",
        "A[^1]\n\nB[^2][^3]\n\n[^1]: a\n[^2]: s\n[^3]: b\n",
        "A[^1]\n\nC[^2][^3]\n\n[^1]: a\n[^2]: s\n[^3]: c\n",
        "A[^1]\n\nC[^2][^3]\n\nB[^2][^4]\n\n[^1]: a\n[^2]: s\n[^3]: c\n[^4]: b\n",
    ),
    "one item in two sections": (
        "- a\n",
        "- a\n- b\n",
        "- a\n## H\n- b\n",
        "- a\n- b\n## H\n- b\n",
    ),
    "an item after one that has gone": ("- a\n- b\n", "- a\n- b\n- c\n", "- a\n", "- a\n- c\n"),
    "below an item that has gone": ("- a\n- b\n", "- a\n- b\n  - c\n", "- a\n", None),
    "a table that has gone": ("A\n|h|\n|-|\n", "A\n|h|\n|-|\n|c|\n", "A\n", None),
    "an item's paragraph": ("- a\n", "- a\n\n  B\n", "- a\n\nC\n", "- a\n\n  B\n\nC\n"),
    "fields": (
        header("title: A", "tags: [a, b]", "updated: 2020-01-01"),
        header("title: B", "tags: [b, c]", "updated: 2020-01-03"),
        header("title: A", "tags: [a, b, d]", "updated: 2020-01-02"),
        header("title: B", "tags: [b, d, c]", "updated: 2020-01-03"),
    ),
    "one field": (header("title: A"), header("title: B"), header("title: C"), None),
    "a comment": (
        header("a: 1", "b: 1"),
        header("a: 1 # Why", "b: 1"),
        header("a: 1", "b: 2"),
        None,
    ),
    "one line": ("A\n", "B\n", "C\n", None),
    "one sentence": ("It is\n", "It is\nnot\n", "It is\nso\n", None),
    "one statement": ("A\n", "A\n\n" + COUNT.format(300), "A\n\n" + COUNT.format(400), None),
    "a section that has gone": ("A\n\n## H\n\nB\n", "A\n\n## H\n\nB\n\nC\n", "A\n", None),
}


@pytest.mark.parametrize("name", MERGES)
def test_a_page_is_merged_unless_the_sides_disagree(name, tmp_path):
    for newline in ("\n", "\r\n"):
        *versions, both = (text and text.replace("\n", newline).encode() for text in MERGES[name])
        assert merged_page(Tree(Git(tmp_path), None, ""), "kb/A.md", *versions) == both
