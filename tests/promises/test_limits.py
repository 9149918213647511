"""Input past a limit is refused within a memory cap, with the name of its setting."""

import io
import os
import sys
import zipfile

import documents
import pytest

resource = pytest.importorskip("resource")
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12))


def capped(wiki, *arguments, code):
    def cap():
        if sys.platform == "linux":  # macOS does not enforce it.
            resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    return wiki.spawn(*arguments, code=code, preexec_fn=cap).text


def sparse(wiki, path, size):
    os.truncate(wiki.write(path, "Text."), size)


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("a: " + "x" * 300_000, "frontmatter_bytes"),
        ("a: " + "[" * 60 + "]" * 60, "frontmatter_levels"),
        (ALIASES, "aliases"),
    ],
    ids=["size", "levels", "aliases"],
)
def test_frontmatter(wiki, header, said):
    wiki.write("kb/Big.md", f"---\n{header}\n---\n")
    assert said in capped(wiki, "lint", code=1) and said in capped(wiki, "touch", "Big", code=2)


def test_a_page(wiki):
    sparse(wiki, "kb/Big.md", 2 * 2**30)
    wiki.page("Otter")
    for command, code in {
        ("lint",): 1,
        ("touch", "Big"): 2,
        ("search", "otter"): 0,
        ("show", "Big"): 0,
    }.items():
        assert "page_bytes" in capped(wiki, *command, code=code)


def test_a_source(wiki):
    sparse(wiki, "raw/big.txt", 2 * 2**30)
    assert "source_bytes" in capped(wiki, "ingest", "raw/big.txt", code=2)
    assert "source_bytes" in capped(wiki, "show", "raw/big.txt", code=0)


def test_an_archive(wiki):
    packed = io.BytesIO(documents.docx("Text."))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/filler.xml", bytes(2**24))
    wiki.write("wikitool.toml", "[limits]\narchive_bytes = 10_000_000")
    assert "archive_bytes" in capped(
        wiki, "ingest", wiki.write("work/bomb.docx", packed.getvalue()), code=2
    )
