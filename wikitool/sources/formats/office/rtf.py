"""Rich Text Format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from wikitool.lazy import regex
from wikitool.sources.formats.blocks import UNREAD_OBJECT, Block, in_the_margin
from wikitool.sources.formats.colours import UNKNOWN, Layer, Perhaps, blends_in
from wikitool.sources.formats.extracted import Extracted, Original
from wikitool.sources.formats.inline import Style, font_style
from wikitool.sources.formats.office.marks import UNREAD_TEXT, switch_to
from wikitool.sources.formats.office.model import document, file_blocks
from wikitool.sources.formats.office.rtf_groups import escaped, simplified, tokens

_FONT = rb"\\f(\d{1,9})(?:\\[a-z]+-?\d* ?|\{[^{}]*\}| ){0,20}+([^;\\{}]+)"
# Groups whose content is not the document's text.
_DESTINATIONS = {
    *(b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"fldinst", b"objdata"),
    *(b"listtable", b"listoverridetable", b"listtext", b"pntext", b"sp"),
}
_TEXT_DESTINATIONS = (b"footnote", b"shpinst")
_POSITIONS = {b"super": Style.RAISED, b"sub": Style.LOWERED, b"nosupersub": Style.PLAIN}
_POSITIONS |= {b"up": Style.RAISED, b"dn": Style.LOWERED}  # These go by a distance.
_PARAGRAPH_ENDS = (b"par", b"cell", b"nestcell", b"sect", b"footnote")
_CHARACTER = regex(rb"u|e[nm]dash|bullet|[lr](?:dbl)?quote")
_HEADING_STYLE = rb"(?i)\{\\s(\d{1,9})\\[^{};]{0,2000}? heading ([1-9]);"
_MARGIN = regex(rb"\\(header|footer)[lrf]? ?")
# A paragraph that starts with this ends the body, or the page header or footer before it.
_BOUNDARY, _BOUNDARY_IN_RTF = "\U0001fffe", rb"\par\pard\plain{\uc0\u-10177\u-8194 %b}\par "
_COLOUR = rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})"
# Any fill, by its colour's number, or a pattern.
_FILL = rb"\\(?:[a-z]*c[bf]pat(?:raw)?|cb|highlight)(\d{1,9})|\\[a-z]*sh(?:adi|d)ng(?:raw)?[1-9]"
# A cell's or a style's fill is stated elsewhere in the file, so it may be any of them.
_FILLED_ELSEWHERE = (b"intbl", b"s", b"cs")
# A shape or a page's background may lie behind any text, and a frame over it.
_BACKDROP = rb"\\(?:shp|do|pos[xy]-?\d+)\b"
# What may lie behind text, nearest first: patterns, and fills by their colours' numbers.
_GROUNDS = (b"highlight", b"chshdng", b"chcbpat", b"cb", b"shading", b"cbpat")
_OF_A_PARAGRAPH = (b"shading", b"cbpat", b"intbl", b"s")
_EFFECTS = (b"outl", b"shad", b"embo", b"impr")  # With these, letters show whatever their colour.
_COLOURING = {b"cf", *_FILLED_ELSEWHERE, *_GROUNDS, *_EFFECTS}


class _State(NamedTuple):
    position: Style = Style.PLAIN
    font: Style = Style.PLAIN
    is_hidden: bool = False
    colouring: Mapping[bytes, int] = {}  # The numbers of the words that bear on colour.
    is_text: bool = True
    is_deleted: bool = False
    is_drop_capital: bool = False


def read_rtf(original: Original) -> Extracted:
    data = b"".join(_with_margins_last(_marked(original.data)))
    return document(_with_margins_labelled(file_blocks(data, "rtf")), "rtf")


def _with_margins_last(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Move page headers and footers to the end of the body, since anydoc would skip them."""
    margins: list[bytes] = []
    depth = margin_depth = 0
    for token in pieces:
        depth += (token == b"{") - (token == b"}")
        if depth < margin_depth:
            margins.append(b"}")
            margin_depth = 0
        if margin_depth:
            margins.append(token)
        elif margin := _MARGIN.fullmatch(token):
            margins.append(_BOUNDARY_IN_RTF % margin[1] + b"{")
            margin_depth = depth
        else:
            if margins and not depth:
                yield b"".join(margins) + _BOUNDARY_IN_RTF % b""
                margins = []
            yield token


def _with_margins_labelled(blocks: list[Block]) -> list[Block]:
    body: list[Block] = []
    margins: list[tuple[str, list[str]]] = []
    name = ""
    for block in blocks:
        if _BOUNDARY in block.text:
            name = block.text.partition(_BOUNDARY)[2].strip(" |")
            margins.append((name, []))
        elif name:
            margins[-1][1].extend(block.text.split())
        else:
            body.append(block)
    # Here, what a program fills in is the page's number or the day of printing.
    texts = ((name, " ".join(words).replace(UNREAD_TEXT, "")) for name, words in margins)
    labelled = (in_the_margin(" ".join(text.split()), name) for name, text in texts)
    return [*body, *map(Block, dict.fromkeys(labelled))]


def _marked(data: bytes) -> Iterator[bytes]:
    """The file's tokens, with a switch before any text whose style differs from that before it."""
    table = data[max(0, data.find(rb"\fonttbl")) :].partition(b"}}")[0][:100_000]
    fonts = {
        int(n): font_style(name.decode("latin-1")) for n, name in re.findall(_FONT, table)[::-1]
    }
    # anydoc knows a heading only by its outline level, which LibreOffice may leave out.
    levels = {int(n): int(level) - 1 for n, level in re.findall(_HEADING_STYLE, data[:1_000_000])}
    states, shown, colours = [_State()], Style.PLAIN, _Colours(data)
    for token, word, number in tokens(simplified(data)):
        state = states[-1]
        if token == b"{":
            states.append(state)
        elif token == b"}":
            if len(states) > 1:
                states.pop()
        elif token == rb"\*":
            states[-1] = state._replace(is_text=False)
        elif word == b"annotation":
            # anydoc passes over comments, but keeps footnotes.
            states[-1], shown = _State(), Style.PLAIN
            yield rb"\footnote [Comment] "
            continue
        elif word == b"objemb":
            yield b"}" + UNREAD_OBJECT.encode() + rb"{\*\unread "
            continue
        elif word == b"s" and number in levels:
            states[-1] = _state_after(word, number, state, fonts)
            yield token + rb"\outlinelevel%d " % levels[number]
            continue
        elif word == b"par" and (state.is_drop_capital or state.is_deleted):
            continue
        elif word and not _CHARACTER.fullmatch(word):
            states[-1] = _state_after(word, number, state, fonts)
            shown = Style.PLAIN if word in _PARAGRAPH_ENDS else shown
        elif state.is_text and token.strip(b"\r\n"):
            if state.is_deleted:
                continue
            is_unseen = state.is_hidden or colours.is_unseen(state.colouring)
            style = state.font | Style.STRUCK if is_unseen else state.font
            # A drop capital is lowered to stand beside its lines.
            style |= Style.PLAIN if state.is_drop_capital else state.position
            if style != shown:
                yield escaped(switch_to(style))
                shown = style
        yield token


class _Colours:
    def __init__(self, data: bytes) -> None:
        entries = data.partition(rb"\colortbl")[2].partition(b"}")[0].split(b";")
        found = enumerate(re.search(_COLOUR, each) for each in entries)
        self._table = {number: tuple(map(int, rgb.groups())) for number, rgb in found if rgb}
        if re.search(_BACKDROP, data):
            self._table = {}
        fills = set(re.findall(_FILL, data)) - {b"0"}
        self._fills = [Perhaps(self._table.get(int(n)) if n else UNKNOWN) for n in fills]

    def is_unseen(self, words: Mapping[bytes, int]) -> bool:
        if b"cf" not in words or any(map(words.get, _EFFECTS)):
            return False
        layers: list[Layer] = [
            UNKNOWN if word in (b"chshdng", b"shading") else self._table.get(words[word])
            for word in filter(words.get, _GROUNDS)
        ]
        layers += self._fills if any(map(words.get, _FILLED_ELSEWHERE)) else ()
        return blends_in(self._table.get(words[b"cf"]), layers)


def _state_after(word: bytes, number: int, state: _State, fonts: dict[int, Style]) -> _State:
    if word in _DESTINATIONS or word in _TEXT_DESTINATIONS:
        return state._replace(is_text=word in _TEXT_DESTINATIONS)
    if word in _POSITIONS:
        return state._replace(position=_POSITIONS[word] if number else Style.PLAIN)
    if word == b"f":
        return state._replace(font=fonts.get(number, Style.PLAIN))
    if word == b"v":
        return state._replace(is_hidden=bool(number))
    if word == b"deleted":
        return state._replace(is_deleted=bool(number))
    if word in _COLOURING:
        return state._replace(colouring={**state.colouring, word: number})
    if word == b"dropcapt":
        return state._replace(is_drop_capital=bool(number))
    if word == b"pard":
        kept = {key: n for key, n in state.colouring.items() if key not in _OF_A_PARAGRAPH}
        return state._replace(is_drop_capital=False, colouring=kept)
    if word == b"plain":
        kept = {key: n for key, n in state.colouring.items() if key in _OF_A_PARAGRAPH}
        return _State(colouring=kept, is_text=state.is_text, is_drop_capital=state.is_drop_capital)
    return state
