"""The parsed page. Lint, search, edits and reviews all read a page through this one type."""

from wikitool.lazy import lazy
from wikitool.page import blocks, disputes, fields, footnotes, frontmatter, links, sections
from wikitool.page.body_citations import BodyCitations
from wikitool.page.decoding import decode
from wikitool.page.field_citations import cited_in_fields, cited_in_sources_field
from wikitool.page.fields import Value
from wikitool.page.footnotes import Footnote
from wikitool.page.limits import DEFAULT_LIMITS, Limits
from wikitool.page.links import Link
from wikitool.page.mask import BLANK, mask, mask_code
from wikitool.page.outline import Cited, Problem, Source
from wikitool.page.spellings import Role, means
from wikitool.page.tags import tags
from wikitool.page.yaml_tree import Node

_HASH_LENGTH = 64


def parse(content: bytes | str, limits: Limits = DEFAULT_LIMITS) -> "Page":
    """Any bytes give a page. What is wrong with them is in its `unreadable` and `problem`."""
    if isinstance(content, str):
        return Page(content, limits)
    if len(content) > limits.page_bytes:
        return too_large(limits)
    text, unreadable = decode(content)
    return Page(text, limits, unreadable and Problem(*unreadable))


def parse_text(text: str) -> "Page":
    """A source's text, all of which is body: a block between `---` lines is not its frontmatter."""
    return Page(text, DEFAULT_LIMITS, has_frontmatter=False)


def too_large(limits: Limits) -> "Page":
    return unread(f"is larger than {limits.page_bytes} bytes ([limits] page_bytes)")


def unread(reason: str) -> "Page":
    """An empty page in place of one that could not be read."""
    return Page("", DEFAULT_LIMITS, Problem(1, reason))


class Page:
    """A page's text and its parts. Each part is worked out when it is first asked for.

    Every span is a pair of offsets into `text`, and lines count from 1.
    """

    def __init__(
        self,
        text: str,
        limits: Limits,
        unreadable: Problem | None = None,
        has_frontmatter: bool = True,
    ) -> None:
        self.text = text
        self.limits = limits
        self.unreadable = unreadable  # Why the page must not be rewritten.
        self.header, self.body_start = frontmatter.split(text) if has_frontmatter else (None, 0)

    def with_text(self, text: str) -> "Page":
        return Page(text, self.limits)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    @property
    def newline(self) -> str:
        end = self.text.find("\n")
        return "\r\n" if end > 0 and self.text[end - 1] == "\r" else "\n"

    @lazy
    def _frontmatter(self) -> frontmatter.Frontmatter:
        return frontmatter.read_frontmatter(self.text, self.header, self.limits)

    @property
    def tree(self) -> Node | None:
        """The frontmatter's keys and values, with their spans."""
        return self._frontmatter.tree

    @property
    def problem(self) -> Problem | None:
        """What is wrong with the frontmatter."""
        return self._frontmatter.problem

    @lazy
    def fields(self) -> dict[str, Value]:
        """The frontmatter's values. With a `problem`, only the entries that parse on their own."""
        return self._frontmatter.fields

    def text_of(self, key: str) -> str:
        return fields.text_of(self.fields, key)

    def texts_of(self, key: str) -> list[str]:
        return fields.texts_of(self.fields, key)

    @property
    def aliases(self) -> list[str]:
        return self.texts_of("aliases") + self.texts_of("alias")

    @lazy
    def tags(self) -> list[str]:
        return tags(self.fields, self.prose)

    @lazy
    def body(self) -> str:
        return self.text[self.body_start :]

    @lazy
    def prose(self) -> str:
        """`body`, with its code, mathematics and comments blanked out."""
        return mask(self.body)

    @lazy
    def disputes(self) -> list[disputes.Callout]:
        return disputes.callouts(disputes.NAMES, self.body, self.prose, self.body_start)

    @lazy
    def sections(self) -> list[sections.Section]:
        found = sections.sections(self.body, self.prose, self.body_start)
        # In a TOML header, `# text` is a comment.
        header_end = frontmatter.foreign_header_end(self.text)
        return [each for each in found if each.start >= header_end] if header_end else found

    @lazy
    def blocks(self) -> list[blocks.Block]:
        return blocks.blocks(self.text, self.sections, self.body_start)

    @lazy
    def links(self) -> list[links.Link]:
        """The links in the frontmatter, then those in the body."""
        in_body = links.scan_text(self.prose, self.body_start, self.line_at(self.body_start))
        return [*links.scan_header(self.text, self.header, self.tree), *in_body]

    @lazy
    def unchecked_links(self) -> list[Link]:
        """The links that lint ignores: attachments in fields, and links in Obsidian's comments."""
        found: list[Link] = []
        if self.tree and links.ATTACHMENT.search(self.text, 0, self.body_start):
            found += links.attachments_in_header(self.tree)
        if BLANK in self.prose and "%%" in self.body:
            start = self.body_start
            in_body = links.scan_text(mask_code(self.body), start, self.line_at(start))
            found += [link for link in in_body if self.prose[link.start - start] == BLANK]
        return found

    @lazy
    def all_links(self) -> list[Link]:
        """Every link that must follow when its target moves."""
        return self.links + self.unchecked_links

    @lazy
    def footnotes(self) -> list[footnotes.Footnote]:
        return footnotes.footnotes(self.prose, self.body_start)

    @lazy
    def notes(self) -> list[Footnote]:
        """`footnotes`, extended by any quotations below them, and the inline footnotes."""
        return footnotes.all_notes(self.prose, self.body_start, self.footnotes)

    @lazy
    def citations(self) -> list[Cited]:
        """The citations in the fields, then in the body, then in the footnotes."""
        cited = cited_in_sources_field(self.fields, self.links)
        if not self.has_a_record:  # A source page's fields name its own source.
            cited += cited_in_fields(self.fields, self.text[: self.body_start], cited)
        cited += self._body_citations.cited
        if self.notes:
            from wikitool.page.note_citations import cited_in_notes

            cited += cited_in_notes(self.text, self.notes, self.links)
        return cited

    @lazy
    def _body_citations(self) -> BodyCitations:
        return BodyCitations(self)

    @property
    def apparatus(self) -> list[tuple[int, int]]:
        """The spans that only name a source or date the page, and so hold no claims."""
        return self._body_citations.apparatus

    @lazy
    def source(self) -> Source | None:
        """A source page's record. Another tool's wiki counts it only if it has a hash."""
        # In a wiki whose pages have no types, or other ones, the hash marks a record.
        has_a_hash = len(self.text_of("sha256")) == _HASH_LENGTH
        if not self.text_of("raw") or not (self.text_of("type") == "source" or has_a_hash):
            return None
        older = (link.target for link in self.links if link.field == "supersedes")
        return Source(
            raw=self._path_field("raw").strip(),
            sha256=self.text_of("sha256").lower(),
            resource=self.text_of("resource"),
            supersedes=next(older, None),
            encoding=self.text_of("encoding"),
            ocr=self._path_field("ocr").strip(),
            ocr_sha256=self.text_of("ocr_sha256").lower(),
            speakers=tuple(self.texts_of("speakers")),
            published=self.text_of("published"),
            origin=self._path_field("origin"),
            origin_folder=self._path_field("origin_folder"),
            retracted=self.retraction,
            skipped=tuple(self.texts_of("skipped")),
        )

    @property
    def has_a_record(self) -> bool:
        return bool(self.source and self.source.sha256)

    @property
    def retraction(self) -> str:
        """Why the source that this page stands for was withdrawn; empty if it was not."""
        is_retracted = "retracted" in map(str.lower, self.texts_of("status"))
        return (self.text_of("retracted_because") or "no reason is given") if is_retracted else ""

    def _path_field(self, key: str) -> str:
        """Like `text_of`, but keeps runs of spaces, which matter in a path."""
        return str(self.fields[key]) if self.text_of(key) else ""

    @property
    def is_summary(self) -> bool:
        """Whether this is another tool's kind of source page: a summary that records no hash."""
        return means(self.text_of("type"), Role.SUMMARY_TYPE) and not self.has_a_record
