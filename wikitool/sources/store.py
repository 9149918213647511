"""Plan one source's two files: its bytes in a source root, and its source page."""

import hashlib
import os
import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from wikitool.edit.create import page_path, write_page
from wikitool.errors import WikiError
from wikitool.evidence.leaks import secrets_in_file
from wikitool.evidence.texts import remember_text
from wikitool.formats import Extracted, Unreadable, extract, suffix_for
from wikitool.git.trees import committed_paths
from wikitool.git.work_tree import name_in_git
from wikitool.lint.rules import RULES
from wikitool.lint.rules.secret import secret_flaw
from wikitool.page import names
from wikitool.page.fields import Value
from wikitool.page.yaml_text import Text
from wikitool.sources.copies import keep_copy
from wikitool.sources.inputs import Content
from wikitool.wiki.attributes import keep_bytes
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.plan import Plan

_ID_START = "Source - "
_LONGEST_TITLE = 80


class Options(NamedTuple):
    title: str = ""
    supersedes: str = ""  # The older source's page or raw file.
    encoding: str = ""
    keep_unreadable: bool = False


class Stored(NamedTuple):
    page: str
    raw: str
    is_new: bool
    text: str = ""
    warning: str = ""


class Store:
    def __init__(self, wiki: WikiHandle, plan: Plan, options: Options) -> None:
        self._wiki = wiki
        self._plan = plan
        self._options = options
        state = plan.before
        self._by_hash = {s.sha256: Stored(page, s.raw, False) for page, s in state.sources.items()}
        self._registered = {source.raw: page for page, source in state.sources.items()}
        # A removed source's names stay taken until that is published: reuse would be an edit.
        folders = (*state.settings.raw, page_path(plan, "source", "").removesuffix(".md") or ".")
        committed = committed_paths(wiki.git, *folders)
        self._removed = [path for path in committed if path not in state.files]
        pages = (*state.roles.pages, *(path for path in self._removed if not state.is_raw(path)))
        self._page_names = {names.fold(names.stem(path)) for path in pages}

    def add(self, content: Content) -> Stored:
        sha256 = hashlib.sha256(content.data).hexdigest()
        if sha256 in self._by_hash:
            return self._complete(self._by_hash[sha256], content)
        if content.in_place in self._registered:
            source = names.stem(self._registered[content.in_place])
            hint = (
                f'run `wikitool sources restore "{source}"`, '
                "then ingest the saved edit with --supersedes"
            )
            raise WikiError("raw-modified", f"it was edited after it became [[{source}]]", hint)
        name = content.name or f"source{suffix_for(content.data)}"
        encoding = self._options.encoding or content.encoding or ""
        extracted, warning = self._extract(content.data, name, encoding)
        self._refuse_secrets(content.data, extracted.text)
        title = self._title(content, extracted, sha256)
        raw = (
            content.in_place
            or self._dropped_twin(content.data)
            or self._raw_path(content, title, name)
        )
        source_id = names.allocate(
            names.file_name(_ID_START + title), lambda each: names.fold(each) in self._page_names
        )
        page = page_path(self._plan, "source", source_id)
        fields: dict[str, Value] = {
            "raw": Text(name_in_git(self._wiki.git, raw)),
            "sha256": Text(sha256),
        }
        optional = {
            "resource": content.resource,
            "supersedes": self._options.supersedes,
            # Recorded, so that every clone reads the same text, whatever its detector would guess.
            "encoding": extracted.encoding if extracted.encoding != "utf-8" else "",
        }
        fields |= {key: Text(value) for key, value in optional.items() if value}
        is_numbered = source_id != names.file_name(_ID_START + title)
        self._plan.original(raw)  # Refuses a path behind a symlink before the page is planned.
        write_page(
            self._plan,
            page,
            source_id if is_numbered else _ID_START + title,
            "source",
            "",
            "",
            fields,
        )
        self._plan.write(raw, content.data)
        keep_bytes(self._plan, raw)
        if not self._plan.dry_run:
            keep_copy(self._wiki, sha256, content.data)
        if extracted.text:
            remember_text(
                self._plan.before, raw, content.data, optional["encoding"] or "", extracted.text
            )
        self._page_names.add(names.fold(source_id))
        self._raw_names.add(names.fold(raw))
        self._by_hash[sha256] = Stored(page, raw, False)
        return Stored(page, raw, True, extracted.text, warning)

    def _complete(self, known: Stored, content: Content) -> Stored:
        """The same bytes again change nothing, unless the raw file has gone missing."""
        if not self._plan.before.is_raw(known.raw):
            return known
        present = self._plan.read(known.raw)
        if present is None:
            self._plan.write(known.raw, content.data)
            return known._replace(warning=f"{known.raw} was missing, and is back")
        if present != content.data:
            return known._replace(warning=f"{known.raw} was edited; run `wikitool sources restore`")
        if content.in_place and content.in_place != known.raw:
            return known._replace(warning=f"{content.in_place} is a copy of {known.raw}; delete it")
        return known

    def _extract(self, data: bytes, name: str, encoding: str) -> tuple[Extracted, str]:
        limit = self._plan.before.settings.limits.archive_bytes
        try:
            return extract(data, name, encoding=encoding or None, max_unpacked=limit), ""
        except Unreadable as error:
            cause = error.message.removeprefix(f"{name}: ")
            if error.code == "unknown-encoding" and not self._options.encoding:
                advice = "`wikitool undo`, then ingest it with --encoding NAME"
            elif self._options.keep_unreadable and error.code not in ("empty", "too-large"):
                advice = "its quotations cannot be checked"
            else:
                is_keepable = error.code in ("scanned", "unknown-format", "encrypted")
                hint = (
                    error.hint + "; or store it without text, with --keep-unreadable" * is_keepable
                )
                raise Unreadable(error.code, cause, hint) from None
            return Extracted("", "unreadable"), f"stored but unsearchable ({cause}); {advice}"

    def _refuse_secrets(self, data: bytes, text: str) -> None:
        settings = self._plan.before.settings
        if RULES["secret"].severity_in(settings) != "error":
            return
        for secret in secrets_in_file(data, text):
            if secret.fingerprint not in settings.allowed_secrets:
                flaw = secret_flaw(secret)
                raise WikiError("secret", f"line {flaw.line} {flaw.message}", flaw.action)

    def _title(self, content: Content, extracted: Extracted, sha256: str) -> str:
        """A file's name is what its owner calls it, and is short enough to cite."""
        file_stem = posixpath.splitext(os.fsencode(content.name).decode(errors="replace"))[0]
        own = (extracted.title or "")[:_LONGEST_TITLE]
        choices = (own, file_stem) if content.resource or not content.name else (file_stem,)
        title = next(filter(str.strip, (self._options.title, *choices)), sha256[:12])
        return " ".join(title.split()).removeprefix(_ID_START)

    def _raw_path(self, content: Content, title: str, name: str) -> str:
        stem, suffix = posixpath.splitext(name)
        if self._options.title or not content.name:
            stem = re.sub(r"[\s-]+", "-", title.lower())
        stem = names.file_name(stem)
        suffix = f".{names.file_name(suffix)[:20]}" if suffix.strip(". ") else ""
        if names.fold(stem) in names.INSTRUCTION_NAMES:
            stem += "-source"
        root = self._plan.before.settings.raw[0]
        stem = names.allocate(
            stem, lambda each: names.fold(f"{root}/{each}{suffix}") in self._raw_names
        )
        return f"{root}/{stem}{suffix}"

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
