"""Git LFS: a tree holds only a pointer to a file, whose bytes lie in a store of their own."""

from pathlib import Path

from wikitool.git.repository import Git, own_file
from wikitool.lazy import regex

LONGEST_POINTER = 1024
_POINTER = regex(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")


def pointed_hash(data: bytes) -> str | None:
    """The SHA-256 of the real file, if `data` is a pointer."""
    pointer = _POINTER.fullmatch(data)
    return pointer[1].decode() if pointer else None


def store_of(git: Git) -> Path:
    usual = own_file(git, "lfs")
    return usual.parent / git.config.get("lfs.storage", usual.name) / "objects"


def stored_file(store: Path, sha256: str) -> Path:
    """Where LFS keeps the file with this hash, once it is fetched."""
    return store / sha256[:2] / sha256[2:4] / sha256
