import hashlib
import json
import os

import documents
import pytest

from wikitool.edit.ingest.survey import survey
from wikitool.errors import WikiError
from wikitool.wording import text_of


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def known(*contents):
    return {hashlib.sha256(content).hexdigest(): len(content) for content in contents}


def test_a_small_folder_is_just_listed(tmp_path, monkeypatch):
    fill(tmp_path / "my notes", {"a.txt": b"otter", "sub/b.md": b"river"})
    monkeypatch.chdir(tmp_path)
    assert text_of(survey((tmp_path / "my notes").relative_to(tmp_path), known(b"otter"))) == (
        "my notes: 2 files, 1 folder, 10 B; 2 logical units; 1 already ingested\n"
        "  a.txt (text, 5 B, already ingested)\n"
        "  sub/b.md (markdown, 5 B)\n"
        "next: wikitool ingest 'my notes'"
    )


@pytest.mark.parametrize("names", [["a", "b", "c", "d", "e"], ["x/a", "y/b"]])
def test_five_files_or_two_folders_are_summarised(tmp_path, names):
    result = survey(fill(tmp_path, dict.fromkeys(names, b"x")), {})
    assert (result.listing, result.names) == (None, names)


def test_extensions_and_content_are_counted_apart(tmp_path):
    files = {f"{n}.txt": b"otter" for n in range(4)} | {"scan.txt": documents.pdf("A.")}
    result = survey(fill(tmp_path, files), {})
    assert [row[:2] for row in result.extensions] == [(".txt", 5)]
    assert [row[:2] for row in result.content_types] == [("text", 4), ("pdf", 1)]
    assert (result.median_bytes, result.largest[0].path) == (5, "scan.txt")


def test_output_is_bounded_and_its_totals_are_complete(tmp_path):
    files = {f"d{n // 10:02}/{n:03}.e{n % 40}": b"x" for n in range(400)}
    result = survey(fill(tmp_path, files), known(b"x"))
    assert (result.names[0], result.names[-1]) == (min(files), max(files))
    assert len({name[:3] for name in result.names}) == 20
    assert sum(row.files for row in result.extensions) == result.ingested == 400
    assert len(text_of(result)) < 2000
    assert text_of(result).endswith("\nnext: nothing new to ingest here")


def test_logical_units_are_not_files(tmp_path):
    files = {
        ".git/objects/a": b"x",
        "web/node_modules/a/index.js": b"x",
        "mail/cur/1": b"x",
        "mail/new/2": b"x",
        "mail/tmp/3": b"x",
        "mail/.Sent/cur/4": b"x",
        "inbox": documents.mbox("One.\nFrom here on.", "Two.", "Three.", "Four."),
        "a.zip": documents.zip_of({"d/": "", "d/a": "x", "b": "x", "c": "x"}),
        "a.ipynb": documents.notebook("Hi"),
        "a.docx": documents.docx("One thing."),
    }
    result = survey(fill(tmp_path, files), {})
    assert [(b.path, b.items) for b in result.whole_folders] == [
        ("mail", 3),
        (".git", None),
        ("web/node_modules", None),
    ]
    assert [b[1:] for b in result.containers] == [("mbox", 4), ("zip", 3), ("notebook", 2)]
    assert (result.files, result.units) == (4, 3 + 4 + 3 + 2 + 1)


def test_a_code_repository_leads_with_manifests_and_readme(tmp_path):
    readme = b"# Dam\n[![ci](b.svg)](ci)\n\nBuilds dams.\n"
    files = {"Cargo.toml": b"x", "web/package.json": b"{}", "README.md": readme, "src/a.rs": b"x"}
    lines = text_of(survey(fill(tmp_path, files), {})).split("\n")
    assert lines[:2] == [
        "code repository; manifests: Cargo.toml, web/package.json",
        "README.md: # Dam Builds dams.",
    ]
    assert "README.md" in lines[-1]


def test_unreadable_content_is_not_offered_for_ingest(tmp_path):
    assert survey(fill(tmp_path, {"a.zip": b"PK\x03\x04"}), {}).next.startswith("unpack")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX file names and pipes")
def test_links_pipes_and_odd_names_do_no_harm(tmp_path):
    fill(tmp_path, {"a\nnext: \x1b[2J.txt": b"x"})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    result = survey(tmp_path, {})
    assert result.warnings[0].endswith("loop, pipe")
    assert json.loads(json.dumps(result.as_json()))["listing"][0]["path"] == r"a\nnext: \x1b[2J.txt"


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(WikiError, match="not a folder"):
        survey(tmp_path / "nowhere", {})
