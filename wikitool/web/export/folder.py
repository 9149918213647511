"""The folder that a site is written to. Only what an export wrote is ever replaced or removed."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from filecmp import cmp
from pathlib import Path

from wikitool.errors import WikiError

_MANIFEST = ".wikitool-export.json"
_DRAFT = ".wikitool-export.draft"
# A new file is noted here before it is written, so the next export knows of it even after a kill.
_JOURNAL = ".wikitool-export.pending"
# A host's or a repository's own files, which may well be there first.
_HARMLESS = {".git", ".DS_Store", "CNAME", _DRAFT}


class SiteFolder:
    def __init__(self, folder: Path, dry_run: bool) -> None:
        self.written = 0
        self.kept: set[str] = set()
        self.folder = folder
        self.dry_run = dry_run
        self._earlier = self._read_manifest()
        self._write_manifest(self._earlier)  # The manifest marks the folder as a site.
        self._earlier |= self._read_journal()

    def keep(self, stamps: Mapping[str, str]) -> bool:
        """Leave these files as they are, if each still has the stamp that `write` gave it."""
        if any(at not in self._earlier or self._stamp(at) != old for at, old in stamps.items()):
            return False
        self.kept.update(stamps)
        return True

    def write(self, address: str, data: bytes) -> str:
        """Return a stamp, which differs once anything else has written to the file."""
        file = self._claim(address)
        if not file.is_file() or file.stat().st_size != len(data) or file.read_bytes() != data:
            self.written += 1
            if not self.dry_run:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        return self._stamp(address)

    def copy(self, address: str, original: Path) -> None:
        file = self._claim(address)
        if not file.is_file() or not cmp(original, file, shallow=False):
            self.written += 1
            if not self.dry_run:
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, file)

    def finish(self) -> int:
        """Remove the files that only earlier exports wrote, and return their number."""
        gone = [self.folder / address for address in self._earlier - self.kept]
        gone = [file for file in gone if self._is_inside(file)]
        # On a disk that ignores case, a page's old name can still lead to its new file.
        kept = {address.casefold(): self.folder / address for address in self.kept}
        removed = 0
        for file in filter(Path.is_file, gone):
            twin = kept.get(file.relative_to(self.folder).as_posix().casefold())
            if not (twin and twin.is_file() and file.samefile(twin)):
                removed += 1
                if not self.dry_run:
                    file.unlink()
        if not self.dry_run:
            for file in gone:
                self._remove_empty_folders_above(file)
            self._write_manifest(self.kept)
            for name in (_JOURNAL, _DRAFT):
                (self.folder / name).unlink(missing_ok=True)
        return removed

    def _stamp(self, address: str) -> str:
        try:
            status = os.lstat(os.path.join(self.folder, address))
        except OSError:
            return ""
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def _remove_empty_folders_above(self, file: Path) -> None:
        """Even an empty folder can give away the name of a source."""
        for folder in file.relative_to(self.folder).parents[:-1]:
            with suppress(OSError):
                (self.folder / folder).rmdir()

    def _claim(self, address: str) -> Path:
        file = self.folder / address
        if not self._is_inside(file):
            raise WikiError(
                "not-a-site", f"{file} is, or lies below, a symlink", "remove that link"
            )
        if address not in self._earlier and not self.dry_run:
            with (self.folder / _JOURNAL).open("a", encoding="ascii") as journal:
                journal.write(f"\n{json.dumps(address)}")
        self.kept.add(address)
        return file

    def _is_inside(self, file: Path) -> bool:
        return file.resolve() == file and file.is_relative_to(self.folder)

    def _read_manifest(self) -> set[str]:
        folder, hint = self.folder, "name a new or empty folder"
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

    def _read_journal(self) -> set[str]:
        addresses = set()
        with suppress(FileNotFoundError):
            for line in (self.folder / _JOURNAL).read_bytes().splitlines():
                with suppress(ValueError):  # A line that was cut short names no written file.
                    addresses.add(str(json.loads(line)))
        return addresses

    def _write_manifest(self, addresses: set[str]) -> None:
        file = self.folder / _MANIFEST
        data = json.dumps({"files": sorted(addresses)}, indent=0).encode()
        if not self.dry_run and not (file.is_file() and file.read_bytes() == data):
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = self.folder / _DRAFT
            draft.write_bytes(data)
            draft.replace(file)
