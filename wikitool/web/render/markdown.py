"""Write the parser's events as HTML, with a view's marks at their offsets.

The parser's own HTML would not do: claims, changes and quoted passages are known by their place in
the text, and only the events still say where each word came from.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import pairwise

from wikitool.lazy import regex
from wikitool.page.disputes import NAMES as DISPUTE_NAMES
from wikitool.page.model import Page
from wikitool.web.render.code import code_block
from wikitool.web.render.events import Event, events, restored
from wikitool.web.render.formulas import formula
from wikitool.web.render.links import Links
from wikitool.web.render.marks import Marks
from wikitool.web.render.obsidian import Extra, Kind, extras_in
from wikitool.web.render.sanitiser import DEEPEST_NESTING, Nesting, element, opening, own_html

_INLINE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "s"}
_BLOCKS = {"Paragraph": "p", "Item": "li", "TableRow": "tr", "BlockQuote": "blockquote"}
_BARE_URL = regex(r"https?://[^\s<>\"，。；）]*[^\s<>\"，。；）.,;:!?)'’”]")
# Authors who start a line with `**Label:**` mean a new line, as Obsidian shows it.
_LABELLED_LINE = regex(r"[ \t>]*\*\*[^*\n]{1,40}(?:[:：]\*\*|\*\*[:：])")
_TAG_OR_COMMENT = regex(
    r"""<!--.*?(?:-->|\Z)|</?[A-Za-z](?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>""", re.DOTALL
)

Wanted = Callable[[int, int], bool]


class Writer(ABC):
    """Writes one page once. The result is not sanitised yet."""

    def __init__(self, page: Page, links: Links, marks: Marks) -> None:
        self._notes: dict[str, str] = {}  # The footnotes, by their folded labels.
        self._page = page
        self._links = links
        self._extras = extras = extras_in(page)
        self._stretches = marks.stretches
        self._points = sorted(marks.points, key=lambda point: point.offset)[::-1]
        spans = [(each.start, each.end) for each in extras] + [each[:2] for each in marks.stretches]
        ends = [offset for span in spans for offset in span] + [p.offset for p in marks.points]
        self._cuts = sorted({*ends, len(page.text)})
        self._events = events(page, extras)
        self._out: list[str] = []
        self._closers: list[str] = []  # For each open element.
        self._link_depth = 0
        self._nesting = Nesting()
        self._alignments: Sequence[str] = ()
        self._column = 0
        self._cell_tag = "td"
        self._title_closer = ""  # Set while a callout's title is being written.

    @abstractmethod
    def _extra(self, extra: Extra) -> str:
        """The HTML of what Obsidian adds to Markdown."""

    @abstractmethod
    def _note_mark(self, label: str) -> str: ...

    def html(self, is_wanted: Wanted = lambda start, end: True) -> str:
        """Write the top-level blocks that `is_wanted` accepts."""
        for event in self._events:
            if event.tag == "FootnoteDefinition" or is_wanted(event.start, event.end):
                self._write_whole(event)
            elif event.step == "Start":
                list(self._inner_events())
        self._write_points(len(self._page.text))
        return "".join(self._out)

    def html_of(self, block: Event) -> str:
        """One block, or one item of a list at any depth."""
        self._write_whole(next(event for event in self._events if event == block))
        html = "".join(self._out)
        return f"<ul>{html}</ul>" if block.tag == "Item" else html

    def _write_whole(self, event: Event) -> None:
        self._write(event)
        while self._closers:
            self._write(next(self._events))

    def _write(self, event: Event) -> None:
        if event.step == "End":
            self._end(event)
            return
        if event.tag not in ("TableRow", "TableCell", "Item"):  # Nothing may stand between these.
            self._write_points(event.start)
        if event.step == "Start":
            self._start(event)
        elif event.step == "Verbatim":
            self._text(event.start, event.end, self._words)
        elif event.step in ("SoftBreak", "HardBreak") and self._title_closer:
            self._out.append(f"{self._title_closer}<p>")
            self._title_closer = ""
        elif event.step == "InlineHtml":
            self._out.append(self._own_html(self._page.text[event.start : event.end]))
        else:
            self._write_marked(self._leaf(event), event.start, event.end)

    def _leaf(self, event: Event) -> str:
        match event.step:
            case "Text":
                return escape(restored(event.details))
            case "Code":
                return f"<code>{escape(restored(event.details))}</code>"
            case "InlineMath" | "DisplayMath":
                return formula(restored(event.details), event.step == "DisplayMath")
            case "FootnoteReference":
                return self._note_mark(event.details.casefold())
            case "TaskListMarker":
                state = "done" if event.details else "open"
                return element("span", f"task task-{state}", "", aria_label=state)
            case "SoftBreak":
                return "<br>" if _LABELLED_LINE.match(self._page.text, event.end) else "\n"
            case "HardBreak":
                return "<br>"
        return "<hr>"

    def _start(self, event: Event) -> None:
        text = self._page.text
        match event.tag:
            case "CodeBlock":
                code = "".join(
                    restored(each.details) if each.details else text[each.start : each.end]
                    for each in self._inner_events()
                )
                info = event.details["Fenced"] if isinstance(event.details, dict) else ""
                self._write_marked(self._fenced(code, restored(info)), event.start, event.end)
            case "Image":
                runs = (each for each in self._inner_events() if each.step == "Verbatim")
                label = "".join(text[each.start : each.end] for each in runs)
                picture = self._links.picture(restored(event.details["dest_url"]), label)
                self._write_marked(picture, event.start, event.end)
            case "HtmlBlock":
                list(self._inner_events())
                self._html_block(event.start, event.end)
            case "FootnoteDefinition":
                self._note(event.details.casefold())
            case _:
                start, end = self._tags(event)
                if len(self._closers) > DEEPEST_NESTING:
                    start = end = ""
                self._out.append(start)
                self._closers.append(end)

    def _fenced(self, code: str, info: str) -> str:
        language = info.partition(" ")[0].strip("{}").lower()
        if language == "math":
            return formula(code, is_block=True)
        drawn = self._links.diagram(code) if language == "mermaid" else None
        return drawn or code_block(code, language)

    def _tags(self, event: Event) -> tuple[str, str]:
        details = event.details
        match event.tag:
            case "Link":
                self._link_depth += 1
                scheme = "mailto:" if details["link_type"] == "Email" else ""
                destination = scheme + restored(details["dest_url"])
                return self._links.markdown_link_tags(destination, restored(details["title"]))
            case "Heading":
                level = details["level"].lower()
                return f"<{level}>", f"</{level}>"
            case "List":
                if details is None:
                    return "<ul>", "</ul>"
                return opening("ol", start=None if details == 1 else details), "</ol>"
            case "Table":
                self._alignments = details
                return opening("div", "table") + "<table>", "</table></div>"
            case "TableHead":
                self._column, self._cell_tag = 0, "th"
                return "<thead><tr>", "</tr></thead>"
            case "TableRow":
                self._column, self._cell_tag = 0, "td"
            case "TableCell":
                side = self._alignments[self._column].lower()
                self._column += 1
                tag = self._cell_tag
                return opening(tag, align=None if side == "none" else side), f"</{tag}>"
            case "BlockQuote" if callout := self._callout_at(event.start):
                return self._callout(callout)
            case "Paragraph" if self._title_closer:
                return "", "</p>"
        tag = _INLINE.get(event.tag) or _BLOCKS[event.tag]
        return f"<{tag}>", f"</{tag}>"

    def _end(self, event: Event) -> None:
        closer = self._closers.pop()
        if event.tag == "Link":
            self._link_depth -= 1
        elif event.tag in ("Paragraph", "Heading", "Item", "TableCell"):
            self._write_points(event.end)
        if event.tag in ("Paragraph", "Heading") and self._title_closer:
            closer, self._title_closer = self._title_closer, ""
        self._out.append(closer)

    def _callout_at(self, start: int) -> Extra | None:
        number = bisect_right(self._extras, start, key=lambda extra: extra.start)
        for extra in self._extras[number : number + 1]:
            if extra.kind is Kind.CALLOUT and self._page.text[start : extra.start].strip() == ">":
                return extra
        return None

    def _callout(self, callout: Extra) -> tuple[str, str]:
        name = callout.text.rstrip("+-").lower()
        name = DISPUTE_NAMES[0] if name in DISPUTE_NAMES else name
        folds = callout.text.endswith(("+", "-"))
        box, title = ("details", "summary") if folds else ("div", "div")
        is_open = "" if callout.text.endswith("+") else None
        self._title_closer = f"</{title}>"
        has_title = self._page.text[callout.end : callout.end + 1].strip()
        start = opening(box, f"callout callout-of-{name}", open=is_open)
        start += opening(title, "callout-title")
        # A dispute says what it is, whatever its title.
        kind = "Disputed: " if name == DISPUTE_NAMES[0] else ""
        return start + (kind if has_title else escape(name.capitalize())), f"</{box}>"

    def _note(self, label: str) -> None:
        outer = self._out, self._closers
        self._out, self._closers = [], [""]
        while self._closers:
            self._write(next(self._events))
        self._notes.setdefault(label, "".join(self._out))
        self._out, self._closers = outer

    def _inner_events(self) -> Iterator[Event]:
        """Take the events up to the end of the element that has just started."""
        depth = 1
        for event in self._events:
            depth += {"Start": 1, "End": -1}.get(event.step, 0)
            if depth == 0:
                return
            yield event

    def _html_block(self, start: int, end: int) -> None:
        """Write raw HTML with marks and wikilinks in its text. A point follows the last words."""
        text = self._page.text
        tags = [tag.span() for tag in _TAG_OR_COMMENT.finditer(text, start, end)]
        bounds = [start, *(at for tag in tags if not self._extra_at(tag[0]) for at in tag), end]
        pieces = list(pairwise(bounds))  # Words and tags take turns.
        words = [(low, high) for low, high in pieces[::2] if text[low:high].strip()]
        next_words = dict(pairwise([*words, (end, end)]))
        for low, high in pieces:
            if (low, high) in next_words:
                self._text(low, high, lambda run: run.replace("<", "&lt;"))
                self._write_points(next_words[low, high][0])
            else:
                self._out.append(self._own_html(text[low:high]))

    def _extra_at(self, offset: int) -> Extra | None:
        number = bisect_right(self._extras, offset, key=lambda extra: extra.end)
        is_inside = number < len(self._extras) and self._extras[number].start <= offset
        return self._extras[number] if is_inside else None

    def _own_html(self, html: str) -> str:
        return (
            own_html(html, self._links.safe_value) if self._nesting.allows(html) else escape(html)
        )

    def _words(self, text: str) -> str:
        if self._link_depth or "://" not in text:
            return escape(text, quote=False)
        pieces, position = [], 0
        for url in _BARE_URL.finditer(text):
            link = element("a", "to-web", escape(url[0]), href=url[0])
            pieces += [escape(text[position : url.start()]), link]
            position = url.end()
        return "".join(pieces) + escape(text[position:])

    def _text(self, start: int, end: int, as_html: Callable[[str], str]) -> None:
        while start < end:
            self._write_points(start)
            if extra := self._extra_at(start):
                stop = min(extra.end, end)
                html = self._extra(extra) if extra.start == start else ""
                if extra.kind in (Kind.WIKILINK, Kind.INLINE_NOTE, Kind.FORMULA):
                    self._write_marked(html, start, stop)
                else:  # A block, or half of an element, which no tag can be put around.
                    self._out.append(html)
            else:
                stop = min(self._cuts[bisect_right(self._cuts, start)], end)
                self._write_marked(as_html(self._page.text[start:stop]), start, stop)
            start = stop

    def _write_marked(self, html: str, start: int, end: int) -> None:
        """Write the HTML for the text between two offsets, in the tags of any stretch over it."""
        number = bisect_right(self._stretches, start, key=lambda stretch: stretch.end)
        if number < len(self._stretches) and (stretch := self._stretches[number]).start < end:
            html = stretch.opening + html + stretch.closing
        self._out.append(html)

    def _write_points(self, offset: int) -> None:
        """Write the points up to an offset. Those inside a link wait for its end."""
        while self._points and self._points[-1].offset <= offset and not self._link_depth:
            self._out.append(self._points.pop().html)
