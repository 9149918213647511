"""Plan one source's files: its bytes and any OCR text in a source root, and its source page."""

import hashlib
import os
import posixpath
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from wikitool.claims.citations import summary_pages
from wikitool.edit.create import page_path, write_page
from wikitool.edit.documents import open_page, save_page, splicing
from wikitool.edit.house.habits import has_a_style, naming, raw_folder
from wikitool.edit.house.names import free_name, named, naming_of
from wikitool.edit.house.pages import Likenesses
from wikitool.edit.ingest.copies import keep_copy, note_origin
from wikitool.edit.ingest.parked import held_sources
from wikitool.edit.ingest.versions import Versions
from wikitool.errors import WikiError
from wikitool.git.trees import committed_paths
from wikitool.git.work_tree import ignoring_rules, name_in_git
from wikitool.lint.rules import RULES
from wikitool.lint.rules.secret import secret_flaw
from wikitool.page import names
from wikitool.page.fields import Value
from wikitool.page.model import Page
from wikitool.page.secrets import Secret, public_url
from wikitool.page.splice import remove_field, set_field
from wikitool.page.yaml_text import Text
from wikitool.sources.dates import published_on
from wikitool.sources.inputs import Content
from wikitool.sources.reader import Options, Read
from wikitool.sources.texts import Record, remember_text
from wikitool.wiki.attributes import keep_bytes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan

_ID_START = "Source - "
_LONGEST_TITLE = 80


class Stored(NamedTuple):
    page: str
    raw: str
    is_new: bool
    text: str = ""
    warnings: tuple[str, ...] = ()
    proposal: str | None = None  # The one that holds it, if it is not in the wiki.
    is_joined: bool = False  # Its page is a summary that the wiki had already.
    notes: tuple[str, ...] = ()
    sha256: str = ""  # Of the bytes that were written, if any were.
    is_changed: bool = False  # They are a new version of the page's source.


def with_fields(path: str, page: Page, fields: Mapping[str, str]) -> Page:
    """An empty value removes its field."""
    with splicing(path):
        for key, value in fields.items():
            page = set_field(page, key, Text(value)) if value else remove_field(page, key)
    return page


def _suffix_of(name: str) -> str:
    suffix = posixpath.splitext(name)[1]
    return f".{names.file_name(suffix)[:20]}" if suffix.strip(". ") else ""


class Store:
    """Adds sources to one plan, under names that nothing else has."""

    def __init__(self, wiki: WikiHandle, plan: Plan, options: Options) -> None:
        self._wiki = wiki
        self._plan = plan
        self._options = options
        state = plan.before
        self._versions = Versions(wiki, state, options.supersedes)
        self._by_hash = {s.sha256: Stored(page, s.raw, False) for page, s in state.sources.items()}
        # `ingest raw` meets the OCR texts too, which are no sources of their own.
        self._by_hash |= {
            s.ocr_sha256: Stored(page, s.ocr, False) for page, s in state.sources.items() if s.ocr
        }
        self._registered = {f: page for page, each in state.sources.items() for f in each.files}
        # A removed source's names stay taken until that is published: reuse would be an edit.
        folders = (*state.settings.raw, page_path(plan, "source", "").removesuffix(".md") or ".")
        self._committed = set(committed_paths(wiki.git, *folders))
        self._removed = [path for path in self._committed if path not in state.files]
        # So do the names in a proposal, which could otherwise not be accepted.
        self._held = held_sources(wiki.git)
        self._removed += [path for held in self._held.values() for path in (held.page, held.raw)]
        self._reserved_ids = {
            names.fold(names.stem(path)) for path in self._removed if not state.is_raw(path)
        }

    def add(self, read: Read, origin: Mapping[str, str]) -> Stored:
        # A committed file is never changed. If it is not published yet, `publish` scans it.
        is_kept = read.sha256 in self._by_hash or read.content.in_place in self._committed
        if read.blanked and not is_kept:
            read = read.without_tokens()
        content, sha256, extracted = read.content, read.sha256, read.extracted
        if sha256 in self._by_hash:
            return self._complete(self._by_hash[sha256], read)
        if held := self.held(read):
            return held
        if read.was_stored:
            raise WikiError("changed", "its source was removed meanwhile", "ingest it again")
        self._refuse_edit(content)
        self._refuse_secrets(read.secrets)
        present = content.in_place or self._dropped_twin(content.data)
        summary = present and self._plan.before.view(summary_pages).get(present)
        if present and summary and not (read.ocr_text or self._versions.link):
            return Stored(summary, present, False, is_joined=True)
        title = self._title(read)
        raw = present or self._raw_path(content, title, read.name)
        fields = {**self._record(raw, read), **origin, "supersedes": self._versions.link}
        notes: tuple[str, ...] = ()
        if summary:  # There is more to record than a summary says, so it becomes the source page.
            page = summary
            self.set_fields(page, {key: value for key, value in fields.items() if value})
        else:
            page, notes = self._write_page(title, fields, content.speakers)
        self._write_files(page, raw, read, fields)
        warnings = (*read.warnings, *self._versions.offers(content, fields["resource"]))
        if content.file and not self._plan.dry_run:
            note_origin(self._wiki, content.file, sha256)
        text = extracted.text[: extracted.article_end]
        return Stored(page, raw, True, text, warnings, notes=notes, sha256=sha256)

    def add_version(
        self, page: str, old_page: str, read: Read, number: int
    ) -> tuple[Stored, dict[str, str]]:
        """Plan the files of a source's next version. Returns the fields that record them too."""
        self._refuse_secrets(read.secrets)
        read = read.without_tokens() if read.blanked else read
        old = posixpath.splitext(self._plan.before.sources[page].raw)[0]
        suffix = _suffix_of(read.name)
        stem = names.allocate(
            f"{old.removesuffix(f'-v{number - 1}')}-v{number}",
            lambda each: names.fold(each + suffix) in self._raw_names,
        )
        fields = self._record(raw := stem + suffix, read)
        if not self._plan.before.is_raw(raw):
            hint = f"mend its path in {page}"
            raise WikiError("not-a-source", f"{old} is not in a source root", hint)
        self._refuse_leak({self._plan.before.sources[page].raw: raw, page: old_page})
        self._write_files(page, raw, read, fields)
        stored = Stored(page, raw, False, "", read.warnings, sha256=read.sha256, is_changed=True)
        return stored, fields

    def _refuse_leak(self, heirs: dict[str, str]) -> None:
        """A rule that keeps a source private may name its file, and miss the next version's."""
        ignored = {each.path for each in ignoring_rules(self._wiki.git, [*heirs, *heirs.values()])}
        for old, new in heirs.items():
            if old in ignored and new not in ignored:
                message = f"git ignores {old}, but would publish {new}"
                raise WikiError("would-publish", message, "ignore that too, then run it again")

    def free_page_beside(self, page: str, number: int) -> str:
        """Where the record of that version of its source can go."""
        own = names.stem(page)
        name = names.allocate(f"{own}{' ' if ' ' in own else '-'}v{number}", self._is_taken)
        self._reserved_ids.add(names.fold(name))
        return posixpath.join(posixpath.dirname(page), f"{name}.md")

    def held(self, read: Read) -> Stored | None:
        sha256 = read.without_tokens().sha256 if read.blanked else read.sha256
        if (held := self._held.get(sha256)) and not held.was_published(self._wiki.git):
            return Stored(held.page, held.raw, False, "", (held.remark,), held.proposal)
        return None

    def _record(self, raw: str, read: Read) -> dict[str, str]:
        """The fields that describe a stored file. Those that do not apply are empty."""
        self._plan.original(raw)  # Refuses a path behind a symlink before the page is planned.
        content, extracted = read.content, read.extracted
        return {
            "raw": name_in_git(self._wiki.git, raw),
            "sha256": read.sha256,
            "resource": content.resource or public_url(extracted.resource or ""),
            "published": self._options.published or published_on(content.data, extracted),
            # Recorded, so that every clone reads the same text, whatever its detector would guess.
            "encoding": extracted.encoding or "" if extracted.encoding != "utf-8" else "",
            "ocr": "",
            "ocr_sha256": "",
        } | self._ocr_fields(raw, read)

    def _write_files(self, page: str, raw: str, read: Read, fields: dict[str, str]) -> None:
        content = read.content
        self._write_raw(raw, content.data, read.sha256)
        if fields["ocr"]:
            self._write_raw(fields["ocr"], read.ocr_text.encode(), fields["ocr_sha256"])
        if read.extracted.text:
            record = Record(fields["encoding"], "", fields["ocr_sha256"], content.speakers)
            remember_text(self._plan.before, raw, content.data, record, read.extracted)
        self._by_hash[read.sha256] = Stored(page, raw, False)

    def _ocr_fields(self, raw: str, read: Read) -> dict[str, str]:
        """Where beside its raw file an OCR text goes, its hash and its language."""
        if not read.ocr_text:
            return {}
        stem = names.allocate(
            f"{name_in_git(self._wiki.git, raw)}.ocr",
            lambda each: names.fold(f"{each}.txt") in self._raw_names,
        )
        return {
            "ocr": f"{stem}.txt",
            "ocr_sha256": hashlib.sha256(read.ocr_text.encode()).hexdigest(),
            "ocr_language": read.ocr_language,
        }

    def _add_ocr(self, known: Stored, read: Read) -> Stored:
        self._refuse_secrets(read.secrets)
        fields = self._ocr_fields(known.raw, read)
        self.set_fields(known.page, fields)
        self._write_raw(fields["ocr"], read.ocr_text.encode(), fields["ocr_sha256"])
        return known._replace(warnings=read.warnings)

    def _write_page(
        self, title: str, fields: dict[str, str], speakers: tuple[str, ...]
    ) -> tuple[str, tuple[str, ...]]:
        """Its path, and notes on what it still lacks."""
        source_id, title = self._id_and_title(title)
        page = page_path(self._plan, "source", source_id)
        values: dict[str, Value] = {key: Text(value) for key, value in fields.items() if value}
        if speakers:
            values["speakers"] = [Text(each) for each in speakers]
        notes = write_page(self._plan, page, title, "source", "", "", values)
        self._reserved_ids.add(names.fold(source_id))
        return page, notes

    def _id_and_title(self, title: str) -> tuple[str, str]:
        state = self._plan.before
        if not has_a_style(state):
            wanted = names.file_name(_ID_START + title)
            source_id = names.allocate(wanted, self._is_taken)
            return source_id, _ID_START + title if source_id == wanted else source_id
        folder = posixpath.dirname(page_path(self._plan, "source", ""))
        style, like = naming(state, is_a_source=True), state.view(Likenesses)[folder, True]
        wanted = like.name_prefix + named(title, style)
        # A page on the source's subject often has its name, and a link must tell the two apart.
        is_reserved = names.fold(wanted) in names.RESERVED_NAMES | names.INSTRUCTION_NAMES
        if not like.name_prefix and (is_reserved or self._is_taken(wanted)):
            wanted = named(f"{title} (source)", style)
        return free_name(wanted, style, self._is_taken), title

    def _is_taken(self, source_id: str) -> bool:
        is_reserved = names.fold(source_id) in self._reserved_ids
        return is_reserved or bool(self._plan.before.resolver.pages_named(source_id))

    def _write_raw(self, path: str, data: bytes, sha256: str) -> None:
        self._plan.write(path, data)
        keep_bytes(self._plan, path)
        if not self._plan.dry_run:
            keep_copy(self._wiki, sha256, data)
        self._raw_names.add(names.fold(path))

    def set_fields(self, page: str, fields: Mapping[str, str]) -> None:
        save_page(self._plan, page, with_fields(page, open_page(self._plan, page), fields).text)

    def _complete(self, known: Stored, read: Read) -> Stored:
        """The same bytes again change nothing, unless they bring something that is missing."""
        if not self._plan.before.is_raw(known.raw):
            return known
        content, present = read.content, self._plan.read(known.raw)
        if present is None:
            self._plan.write(known.raw, content.data)
            warning = f"{known.raw} was missing, and is back"
        elif present != content.data:
            warning = f"{known.raw} was edited; run `wikitool sources restore`"
        elif content.in_place and content.in_place != known.raw:
            warning = f"{content.in_place} is a copy of {known.raw}; delete it"
        elif read.ocr_text and not self._has_ocr(known.page):
            return self._add_ocr(known, read)
        elif self._versions.can_link(known.page):
            self.set_fields(known.page, {"supersedes": self._versions.link})
            warning = f"it was stored already, and now supersedes {self._versions.link}"
        elif self._options.published:
            self.set_fields(known.page, {"published": self._options.published})
            warning = f"it was stored already, and is now dated {self._options.published}"
        else:
            return known
        return known._replace(warnings=(warning,))

    def _has_ocr(self, page: str) -> bool:
        return bool(open_page(self._plan, page).text_of("ocr"))

    def _refuse_edit(self, content: Content) -> None:
        if content.in_place in self._registered:
            source = names.stem(self._registered[content.in_place])
            hint = (
                f'run `wikitool sources restore "{source}"`, '
                "then ingest the saved edit with --supersedes"
            )
            raise WikiError("raw-modified", f"it was edited after it became [[{source}]]", hint)

    def _refuse_secrets(self, secrets: tuple[Secret, ...]) -> None:
        settings = self._plan.before.settings
        if RULES["secret"].severity_in(settings) != "error":
            return
        for secret in secrets:
            if secret.fingerprint not in settings.allowed_secrets:
                flaw = secret_flaw(secret)
                raise WikiError("secret", f"line {flaw.line} {flaw.message}", flaw.action)

    def _title(self, read: Read) -> str:
        """A file's name is what its owner calls it, and is short enough to cite."""
        content, extracted = read.content, read.extracted
        file_stem = posixpath.splitext(os.fsencode(content.name).decode(errors="replace"))[0]
        own = (extracted.title or "")[:_LONGEST_TITLE]
        choices = (own, file_stem) if content.resource or not content.name else (file_stem,)
        titles = (self._options.title, self._versions.title, *choices)
        title = next(filter(str.strip, titles), read.sha256[:12])
        return " ".join(title.split()).removeprefix(_ID_START)

    def _raw_path(self, content: Content, title: str, name: str) -> str:
        stem, suffix = posixpath.splitext(name)[0], _suffix_of(name)
        if self._options.title or not content.name:
            stem = re.sub(r"[\s-]+", "-", title.lower())
        state = self._plan.before
        stem = named(stem, self._raw_naming)
        if names.fold(stem) in names.INSTRUCTION_NAMES:
            stem += "-source"
        root = raw_folder(state, suffix) if has_a_style(state) else state.settings.raw[0]
        stem = names.allocate(
            stem, lambda each: names.fold(f"{root}/{each}{suffix}") in self._raw_names
        )
        return f"{root}/{stem}{suffix}"

    @cached_property
    def _raw_naming(self) -> str:
        state = self._plan.before
        if not has_a_style(state):
            return "title"
        stems = (posixpath.splitext(posixpath.basename(raw))[0] for raw in state.raw_files)
        return naming_of(stems) or naming(state, is_a_source=True)

    def _dropped_twin(self, data: bytes) -> str | None:
        """A file that lies in a source root with these bytes, but has no page yet."""
        twins = self._unregistered_by_size.get(len(data), ())
        return next((path for path in twins if self._plan.read(path) == data), None)

    @cached_property
    def _unregistered_by_size(self) -> dict[int, list[str]]:
        state = self._plan.before
        by_size: dict[int, list[str]] = {}
        for path in state.raw_files:
            if path not in self._registered and path not in state.symlinks:
                by_size.setdefault(os.path.getsize(self._wiki.root / path), []).append(path)
        return by_size

    @cached_property
    def _raw_names(self) -> set[str]:
        state = self._plan.before
        paths = [*state.raw_files, *self._registered, *self._removed]
        return {names.fold(each) for path in paths for each in (path, posixpath.dirname(path))}
