"""Read the zip container of an Office or EPUB file without trusting it."""

import copy
import io
import zipfile
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from wikitool.formats.extracted import Unreadable, damaged, encrypted

_ENCRYPTED_FLAG = 0x1


class Package:
    def __init__(self, data: bytes, max_unpacked: int) -> None:
        self._data = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        self.names = {member.filename for member in members}
        self.max_unpacked = max_unpacked
        if sum(member.file_size for member in members) > max_unpacked:
            raise self.too_large()
        if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
            raise encrypted()

    def too_large(self) -> Unreadable:
        return Unreadable(
            "too-large",
            f"it unpacks to more than [limits] archive_bytes ({self.max_unpacked:,})",
            "raise [limits] archive_bytes in wikitool.toml if you trust the file",
        )

    def read(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        self._check(member)
        return self._archive.read(member)

    def xml(self, name: str) -> Element:
        return fromstring(self.read(name))

    def title(self) -> str | None:
        if "docProps/core.xml" not in self.names:
            return None
        return self.xml("docProps/core.xml").findtext("{*}title")

    def checked_file(self) -> io.BytesIO:
        """The whole file, for a library that would unpack it without looking."""
        for member in self._archive.infolist():
            self._check(member)
        return io.BytesIO(self._data)

    def _check(self, member: zipfile.ZipInfo) -> None:
        """Fail if a member is larger than it claims, without holding it in memory."""
        # zipfile cannot bound the output of other methods, and these formats allow none.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it uses a compression method that its format does not allow")
        # One byte past the claimed size spoils the checksum, if there is such a byte.
        probe = copy.copy(member)
        probe.file_size += 1
        with self._archive.open(probe) as stream:
            while stream.read(1 << 20):
                pass
