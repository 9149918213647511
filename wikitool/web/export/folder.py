"""The folder that a site is written to. Only what an export wrote is ever replaced or removed."""

import json
import shutil
from filecmp import cmp
from pathlib import Path

from wikitool.errors import WikiError

_MANIFEST = ".wikitool-export.json"
# A host's or a repository's own files, which may well be there first.
_HARMLESS = {".git", ".DS_Store", "CNAME"}


class SiteFolder:
    def __init__(self, folder: Path, dry_run: bool) -> None:
        self.written = 0
        self.kept: set[str] = set()
        self._folder = folder
        self._dry_run = dry_run
        self._earlier = self._read_manifest()
        self._write_manifest(self._earlier)  # So that an interrupted export can be run again.

    def write(self, address: str, data: bytes) -> None:
        file = self._claim(address)
        if not file.is_file() or file.stat().st_size != len(data) or file.read_bytes() != data:
            self.written += 1
            if not self._dry_run:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)

    def copy(self, address: str, original: Path) -> None:
        file = self._claim(address)
        if not file.is_file() or not cmp(original, file, shallow=False):
            self.written += 1
            if not self._dry_run:
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, file)

    def finish(self) -> int:
        """Remove what the last export wrote and this one did not, and say how much that was."""
        gone = [self._folder / address for address in self._earlier - self.kept]
        gone = [file for file in gone if self._is_inside(file) and file.is_file()]
        for file in [] if self._dry_run else gone:
            file.unlink()
            for parent in file.parents:
                if any(parent.iterdir()):
                    break
                parent.rmdir()
        self._write_manifest(self.kept)
        return len(gone)

    def note_interruption(self) -> None:
        self._write_manifest(self._earlier | self.kept)

    def _claim(self, address: str) -> Path:
        file = self._folder / address
        if not self._is_inside(file):
            raise WikiError(
                "not-a-site", f"{file} is, or lies below, a symlink", "remove that link"
            )
        self.kept.add(address)
        return file

    def _is_inside(self, file: Path) -> bool:
        return file.resolve() == file and file.is_relative_to(self._folder)

    def _read_manifest(self) -> set[str]:
        folder, hint = self._folder, "name a new or empty folder"
        if folder.exists() and not folder.is_dir():
            raise WikiError("not-a-site", f"{folder} is a file", hint)
        if (folder / _MANIFEST).is_file():
            try:
                return set(map(str, json.loads((folder / _MANIFEST).read_bytes())["files"]))
            except (ValueError, KeyError, TypeError):
                raise WikiError("not-a-site", f"{folder / _MANIFEST} is damaged", hint) from None
        if folder.exists() and {each.name for each in folder.iterdir()} - _HARMLESS:
            raise WikiError("not-a-site", f"{folder} holds files that no export wrote", hint)
        return set()

    def _write_manifest(self, addresses: set[str]) -> None:
        file = self._folder / _MANIFEST
        data = json.dumps({"files": sorted(addresses)}, indent=0).encode()
        if not self._dry_run and not (file.is_file() and file.read_bytes() == data):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(".draft")
            draft.write_bytes(data)
            draft.replace(file)
