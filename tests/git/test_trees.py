import pytest

from wikitool.git.repository import Git
from wikitool.git.trees import Change, compare, list_entries, read_file


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
@pytest.mark.parametrize("prefix", ["", "my [wiki]/"])
def test_comparing_trees_agrees_with_listing_both(folder, prefix, object_format):
    folder.git("init", "-q", f"--object-format={object_format}")
    for path in ("same", "edited", "gone", "becomes a folder", "becomes a link", "new\nline"):
        folder.write(prefix + path, path)
    folder.write("outside", "1")
    old = folder.commit()
    for path in ("gone", "becomes a folder", "becomes a link"):
        (folder.root / prefix / path).unlink()
    for path in (f"{prefix}edited", f"{prefix}becomes a folder/é", "outside"):
        folder.write(path, "2")
    (folder.root / prefix / "becomes a link").symlink_to("same")
    (folder.root / prefix / "new\nline").chmod(0o755)
    folder.write(".gitmodules", f'[submodule "s"]\npath = {prefix}module\nignore = all\n')
    folder.git("add", "-A")
    folder.git("update-index", "--add", "--cacheinfo", "160000", old, f"{prefix}module")
    folder.git("commit", "-qm", "Change everything")

    git = Git(folder.root / prefix)
    for sides in ((old, "HEAD"), ("HEAD", old), (None, old), (old, None)):
        before, after = (list_entries(git, name, prefix) if name else {} for name in sides)
        paths = sorted({path for path, _ in before.items() ^ after.items()})
        assert len(paths) >= 6
        assert compare(git, *sides, prefix) == [
            Change(path, before.get(path), after.get(path)) for path in paths
        ]


def test_one_file_is_read_by_its_exact_path(folder):
    folder.git("init", "-q")
    for path in ("a b/c", "new\nline"):
        folder.write(path, path)
    head, git = folder.commit(), Git(folder.root)
    assert read_file(git, head, "a b/c") == b"a b/c"
    assert read_file(git, head, "new\nline") == b"new\nline"
    for path in ("a b", "a b/absent", "./a b/c", "../a b/c", ""):
        assert read_file(git, head, path) is None
