"""Plan one source's files: its bytes and any OCR text in a source root, its record and its page."""

import hashlib
import os
import posixpath
from typing import NamedTuple

from wikitool.claims.citations import source_pages, successors, summary_pages
from wikitool.claims.versions import raw_of
from wikitool.edit.create import follows_the_house, write_page
from wikitool.edit.house.citing import has_no_source_pages
from wikitool.edit.house.draft import Draft
from wikitool.edit.house.lines import stated_address
from wikitool.edit.ingest.copies import keep_copy
from wikitool.edit.ingest.naming import Names, suffix_of
from wikitool.edit.ingest.parked import held_sources
from wikitool.edit.new_path import page_folder
from wikitool.edit.source_record import Fields, as_values, record_file, set_record
from wikitool.errors import WikiError
from wikitool.git.trees import committed_paths
from wikitool.git.work_tree import name_in_git
from wikitool.lazy import lazy
from wikitool.lint.rules import secret as secret_rule
from wikitool.page.model import parse
from wikitool.page.names import stem
from wikitool.page.secrets import public_url
from wikitool.sources.dates import published_on
from wikitool.sources.reader import Options, Read
from wikitool.sources.texts import Record, remember_text
from wikitool.wiki.attributes import keep_bytes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan
from wikitool.wiki.source_records import is_source_record, record_path


class Stored(NamedTuple):
    page: str  # The raw file again, if the source has no page.
    raw: str
    # Or "new", "changed" by a new version, or "joined" to a summary that the wiki had already.
    status: str = "duplicate"
    sha256: str = ""  # Of the bytes that were written, if any were.
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # On what its new page still lacks.
    proposal: str | None = None  # The one that holds it, if it is not in the wiki.
    former: str = ""  # For a new version: what `page` was before.


def address_of(read: Read) -> str:
    """The URL that it was fetched from, or that a clipping's frontmatter gives."""
    return read.content.resource or public_url(read.extracted.resource or "")


def address_to_cite(read: Read) -> str:
    """Like `address_of`, or else the URL that the text's first lines give."""
    return address_of(read) or public_url(stated_address(read.extracted.text))


class Store:
    """Adds sources to one plan."""

    def __init__(self, wiki: WikiHandle, plan: Plan, options: Options) -> None:
        self._wiki, self._plan, self._options = wiki, plan, options
        self._before = before = plan.before
        # `ingest raw` meets the OCR texts too, which are no sources of their own.
        self._by_hash = {
            sha256: Stored(page, file)
            for page, source in before.sources.items()
            for file, sha256 in source.files.items()
        }
        self._folder = page_folder(plan, "source")
        self._committed = set(committed_paths(wiki.git, *before.settings.raw, self._folder or "."))
        self._held = held_sources(wiki.git)
        # A removed source's names stay taken until that is published: reuse would be an edit.
        # So do the names in a proposal, which could otherwise not be accepted.
        absent = [path for path in self._committed if path not in before.files]
        absent += [path for held in self._held.values() for path in (held.page, held.raw)]
        self.names = Names(before, options, absent)

    def add(self, read: Read, origin: Fields) -> Stored:
        # A committed file is never changed. If it is not published yet, `publish` scans it.
        is_kept = read.sha256 in self._by_hash or read.content.in_place in self._committed
        if read.blanked and not is_kept:
            read = read.without_tokens()
        if read.sha256 in self._by_hash:
            return self._complete(self._by_hash[read.sha256], read)
        if held := self.held(read):
            return held
        if read.was_stored:
            raise WikiError("changed", "its source was removed meanwhile", "ingest it again")
        self._refuse_edit(read.content.in_place)
        self._refuse_secrets(read)
        present = read.content.in_place or self._dropped_twin(read.content.data)
        summary = self._before.view(summary_pages).get(present) if present else None
        if present and summary and not (read.ocr_text or self._options.supersedes):
            return Stored(summary, present, "joined")
        title = self.names.title(read)
        raw = present or self.names.raw_path(read, title)
        record = {**self._record(raw, read), **origin, "speakers": read.content.speakers}
        page, notes = (raw, ()) if summary else self._write_page(title, raw, record, read)
        # Only a page that is a source page by its own fields holds the record.
        if page != raw and parse(self._plan.read(page) or b"").has_a_record:
            file = page
        else:
            file, record = record_path(raw), {"page": "" if page == raw else page, **record}
        set_record(self._plan, file, {**record, "supersedes": self._older_for(file)})
        self.write_files(page, raw, read, record)
        return Stored(page, raw, "new", read.sha256, read.warnings, notes)

    def next_version(self, page: str, read: Read, number: int) -> tuple[Read, str, Fields]:
        """What is to be stored as a source's next version, its path and its record."""
        self._refuse_secrets(read)
        read = read.without_tokens() if read.blanked else read
        old = posixpath.splitext(self._before.sources[page].raw)[0]
        wanted = f"{old.removesuffix(f'-v{number - 1}')}-v{number}"
        raw = self.names.free_path(wanted, suffix_of(read.name))
        record = self._record(raw, read)
        if not self._before.is_raw(raw):
            hint = f"mend its path in {page}"
            raise WikiError("not-a-source", f"{old} is not in a source root", hint)
        speakers = {"speakers": read.content.speakers} if read.content.speakers else {}
        return read, raw, {**record, **speakers}

    def held(self, read: Read) -> Stored | None:
        sha256 = read.without_tokens().sha256 if read.blanked else read.sha256
        if (held := self._held.get(sha256)) and not held.was_published(self._wiki.git):
            remark = held.remark(self._wiki.git)
            return Stored(held.page, held.raw, warnings=(remark,), proposal=held.proposal)
        return None

    def _record(self, raw: str, read: Read) -> dict[str, str]:
        """The fields that describe a stored file. Those that do not apply are empty."""
        self._plan.original(raw)  # Refuses a path behind a symlink before the page is planned.
        content, extracted = read.content, read.extracted
        return {
            "raw": name_in_git(self._wiki.git, raw),
            "sha256": read.sha256,
            "resource": address_of(read),
            "published": self._options.published or published_on(content.data, extracted),
            # Recorded, so that every clone reads the same text, whatever its detector would guess.
            "encoding": extracted.encoding or "" if extracted.encoding != "utf-8" else "",
            "ocr": "",
            "ocr_sha256": "",
        } | self._ocr_fields(raw, read)

    def _ocr_fields(self, raw: str, read: Read) -> dict[str, str]:
        """The path of an OCR text beside its raw file, its hash and its language."""
        if not read.ocr_text:
            return {}
        return {
            "ocr": self.names.free_path(f"{name_in_git(self._wiki.git, raw)}.ocr", ".txt"),
            "ocr_sha256": hashlib.sha256(read.ocr_text.encode()).hexdigest(),
            "ocr_language": read.ocr_language,
        }

    def _older_for(self, file: str) -> str:
        """The value of `supersedes` in that record. A move mends no links in one kept apart."""
        older = self._options.supersedes
        if self._before.is_page(older) and not is_source_record(file):
            return f"[[{stem(older)}]]"
        return raw_of(self._before, older)

    def _write_page(
        self, title: str, raw: str, record: Fields, read: Read
    ) -> tuple[str, tuple[str, ...]]:
        """Plan the source's page. Returns its path (the raw file's, without one) and notes."""
        if follows_the_house(self._before, "source"):
            if self._before.view(has_no_source_pages):
                return raw, ("this wiki keeps no pages on its sources, so write no summary",)
            record = {**record, "resource": address_to_cite(read)}
        page, title = self.names.page_and_title(self._folder, title, raw)
        values = as_values({**record, "supersedes": self._older_for(page)})
        lacks = write_page(self._plan, Draft(page, title, "source", record=values))
        self.names.take(page)
        return page, (f"{page}: {lacks}",) if lacks else ()

    def write_files(self, page: str, raw: str, read: Read, record: Fields) -> None:
        content = read.content
        self._write_raw(raw, content.data)
        if read.ocr_text:
            self._write_raw(str(record["ocr"]), read.ocr_text.encode())
        if read.extracted.text:
            known = Record(str(record["encoding"]), "", str(record["ocr_sha256"]), content.speakers)
            remember_text(self._before, raw, content.data, known, read.extracted)
        self._by_hash[read.sha256] = Stored(page, raw)

    def _write_raw(self, path: str, data: bytes) -> None:
        self._plan.write(path, data)
        keep_bytes(self._plan, path)
        if not self._plan.dry_run:
            keep_copy(self._wiki, data)
        self.names.take(path)

    def _complete(self, known: Stored, read: Read) -> Stored:
        """The same bytes again change nothing, unless they bring something that is missing."""
        if not self._before.is_raw(known.raw):
            return known
        plan, content = self._plan, read.content
        file, present = record_file(plan, known.page, known.raw), plan.read(known.raw)
        if present is None:
            plan.write(known.raw, content.data)
            warning = f"{known.raw} was missing, and is back"
        elif present != content.data:
            warning = f"{known.raw} was edited; run `wikitool sources restore`"
        elif content.in_place and content.in_place != known.raw:
            warning = f"{content.in_place} is a copy of {known.raw}; delete it"
        elif read.ocr_text and not parse(plan.read(file) or b"").text_of("ocr"):
            self._refuse_secrets(read)
            set_record(plan, file, fields := self._ocr_fields(known.raw, read))
            self._write_raw(fields["ocr"], read.ocr_text.encode())
            return known._replace(warnings=read.warnings)
        elif self._can_supersede(known.page):
            set_record(plan, file, {"supersedes": self._older_for(file)})
            warning = f"it was stored already, and now supersedes {self._older_for(file)}"
        elif self._options.published:
            set_record(plan, file, {"published": self._options.published})
            warning = f"it was stored already, and is now dated {self._options.published}"
        elif self._lost_its_page(known, file):
            record = self._record(known.raw, read)
            record |= {key: parse(plan.read(file) or b"").text_of(key) for key in record}
            page, notes = self._write_page(self.names.title(read), known.raw, record, read)
            set_record(plan, file, {"page": "" if page == known.raw else page})
            self._by_hash[read.sha256] = known = known._replace(page=page)
            return known._replace(status="new", notes=notes)
        else:
            return known
        return known._replace(warnings=(warning,))

    def _lost_its_page(self, known: Stored, record: str) -> bool:
        """Whether the source's summary was deleted by hand."""
        if known.page != known.raw or known.raw in self._before.view(summary_pages):
            return False
        return bool(parse(self._plan.read(record) or b"").text_of("page"))

    def _can_supersede(self, page: str) -> bool:
        """Whether a source that is stored already can be declared the newer version."""
        source, older = self._before.sources.get(page), self._options.supersedes
        if not older or source is None or source.supersedes:
            return False
        newest = self._before.view(successors)
        # Two versions of one line lead to the same newest one, and a link would close a circle.
        return newest.get(page, page) != newest.get(older, older)

    def _refuse_edit(self, in_place: str | None) -> None:
        if page := self._before.view(source_pages).get(in_place or ""):
            hint = (
                f'run `wikitool sources restore "{stem(page)}"`, '
                "then ingest the saved edit with --supersedes"
            )
            raise WikiError("raw-modified", f"it was edited after it became [[{stem(page)}]]", hint)

    def _refuse_secrets(self, read: Read) -> None:
        settings = self._before.settings
        for secret in read.secrets if secret_rule.RULE.severity_in(settings) == "error" else ():
            if secret.fingerprint not in settings.allowed_secrets:
                flaw = secret_rule.secret_flaw(secret)
                raise WikiError("secret", f"line {flaw.line} {flaw.message}", flaw.action)

    def _dropped_twin(self, data: bytes) -> str | None:
        """A file that lies in a source root with these bytes, but has no record yet."""
        twins = self._unrecorded_by_size.get(len(data), ())
        return next((path for path in twins if self._plan.read(path) == data), None)

    @lazy
    def _unrecorded_by_size(self) -> dict[int, list[str]]:
        before, by_size = self._before, dict[int, list[str]]()
        for path in before.raw_files:
            if path not in before.view(source_pages) and path not in before.symlinks:
                by_size.setdefault(os.path.getsize(f"{self._wiki.root}/{path}"), []).append(path)
        return by_size
