"""Take out of a page what its author hid from readers: comments, and hidden HTML elements.

The renderer drops a page's styles, which would make such an element visible. That suits the app,
since the owner should see all that the agent reads, but not a site, which has other readers.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wikitool.lazy import regex
from wikitool.page.decoding import decode
from wikitool.page.hidden_elements import hidden_spans, own_style_sheet
from wikitool.page.mask import mask_code
from wikitool.page.model import Page
from wikitool.page.splice import apply_edits
from wikitool.web.comments import field_without_comments, with_empty_comments
from wikitool.wiki.snapshot import Snapshot

_FIELD_START = regex(r"(?<=\n)(?=\S)")


def style_sheets(root: Path, snapshot: Snapshot, paths: Iterable[str]) -> dict[str, str]:
    """The text of each `.css` file among these paths, and of Obsidian's, by its path.

    All count for every page. Which ones a viewer loads cannot be known, and a leak is for good.
    A source's sheet styles no page.
    """
    own = [path for path in paths if path.lower().endswith(".css") and not snapshot.is_raw(path)]
    files = [*(root / path for path in own), *_enabled_snippets(root, snapshot.settings.pages)]
    return {
        file.relative_to(root).as_posix(): decode(file.read_bytes())[0]
        for file in sorted(files)
        if file.is_file()
    }


def _enabled_snippets(root: Path, page_roots: Sequence[str]) -> Iterator[Path]:
    for vault in dict.fromkeys((".", *page_roots)):
        folder = root / vault / ".obsidian"
        with suppress(OSError, ValueError, KeyError, TypeError):
            names = json.loads((folder / "appearance.json").read_bytes())["enabledCssSnippets"]
            yield from (each for each in folder.glob("snippets/*.css") if each.stem in names)


def sheets_of(path: str, page: Page, of_the_wiki: dict[str, str]) -> dict[str, str]:
    """The wiki's style sheets, and under the page's own path its `<style>` elements.

    Those are read before anything is removed, since they style fields too and their rules may be
    in a comment.
    """
    own = own_style_sheet(page.text[: page.body_start], str) + own_style_sheet(page.body, mask_code)
    return of_the_wiki | {path: own} if own else of_the_wiki


def removing_sheets(page: Page, sheets: dict[str, str]) -> list[str]:
    """The paths of those sheets that take something out of the page."""
    if not sheets or "<" not in page.text:
        return []
    unstyled = without_hidden_text(page, [])
    return [path for path, text in sheets.items() if without_hidden_text(page, [text]) != unstyled]


def without_hidden_text(page: Page, sheets: Sequence[str]) -> str:
    """The page's text less what is hidden. A comment or element in a field ends with that field."""
    shown = []
    for field in _FIELD_START.split(page.text[: page.body_start]):
        text = field.rstrip()
        # A field is no Markdown, so an indented value is not code.
        shown += [_shown(field_without_comments(text), str, sheets), field[len(text) :]]
    return "".join([*shown, _shown(with_empty_comments(page.body), mask_code, sheets)])


def _shown(markdown: str, masked: Callable[[str], str], sheets: Sequence[str]) -> str:
    spans = hidden_spans(markdown, masked, sheets)
    return apply_edits(markdown, [(start, end, "") for start, end in spans])
