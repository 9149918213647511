"""Find numbers that are written in words."""

from collections.abc import Iterator

from wikitool.claims.figures.numerals import Numeral, Value
from wikitool.claims.scripts import may_have_chinese
from wikitool.lazy import regex

_UP_TO_19 = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "- first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    "null eins/ein/eine/einem/einen/einer/eines zwei drei vier fünf sechs sieben acht neun zehn "
    "elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
    "ноль один/одна/одно/одного/одной два/две/двух три/трех/трёх четыре/четырех/четырёх пять/пяти "
    "шесть/шести семь/семи восемь/восьми девять/девяти десять/десяти одиннадцать/одиннадцати "
    "двенадцать/двенадцати тринадцать/тринадцати четырнадцать/четырнадцати пятнадцать/пятнадцати "
    "шестнадцать/шестнадцати семнадцать/семнадцати восемнадцать/восемнадцати "
    "девятнадцать/девятнадцати",
)
_TENS = (
    "- - twenty thirty forty fifty sixty seventy eighty ninety",
    "- - twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth",
    "- - zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig",
    "- - двадцать/двадцати тридцать/тридцати сорок/сорока пятьдесят/пятидесяти "
    "шестьдесят/шестидесяти семьдесят/семидесяти восемьдесят/восьмидесяти девяносто/девяноста",
)
_HUNDREDS = (
    "- сто/ста двести/двухсот триста/трехсот/трёхсот четыреста/четырехсот/четырёхсот "
    "пятьсот/пятисот шестьсот/шестисот семьсот/семисот восемьсот/восьмисот девятьсот/девятисот",
)
_SUMMANDS: dict[str, float] = {
    word: place * worth
    for rows, worth in ((_UP_TO_19, 1), (_TENS, 10), (_HUNDREDS, 100))
    for row in rows
    for place, forms in enumerate(row.split())
    for word in forms.split("/")
    if word != "-"
} | {"anderthalb": 1.5, "полтора": 1.5, "полторы": 1.5}
_MULTIPLIERS: dict[str, float] = {
    word: worth
    for worth, words in (
        (12, "dozen dutzend"),
        (1e2, "hundred hundredth hundert"),
        (1e3, "thousand thousandth tausend тысяча тысячи тысяч тысячу"),
        (1e6, "million millionth millionen миллион миллиона миллионов"),
        (1e9, "billion milliarde milliarden миллиард миллиарда миллиардов"),
        (1e12, "trillion billionen триллион триллиона триллионов"),
    )
    for word in words.split()
}
_HALVES = ("half", "halbe", "halben", "пол")
_JOINERS = ("and", "und", "a")
_PIECES = {*_SUMMANDS, *_MULTIPLIERS, *_HALVES, "und"}
_STARTS = {piece[:3] for piece in _PIECES}
_LONGEST_PIECE = max(map(len, _PIECES))
_WORD = regex(r"[^\W\d_]+")

_HAN_DIGITS = dict(
    zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True)
)
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}
_HAN_NUMBER = regex(
    r"([一二两三四五六七八九十零][零〇一二两三四五六七八九十百千万萬亿億]{0,24})(?<!千(?=[米克瓦]))"
    r"(?:点([零〇一二三四五六七八九]{1,9}))?"
)
_MOST_PIECES = 24


def spelled_in(text: str) -> Iterator[Numeral]:
    pieces: list[str] = []
    start = end = reached = 0
    known: dict[str, list[str]] = {}
    for word in _WORD.finditer(text):
        if (own := known.get(word[0])) is None:
            own = known[word[0]] = _pieces_of(word[0].lower())
        is_adjacent = own and text[reached : word.start()] in (" ", "-", "\n")
        if pieces and not (is_adjacent and _continues(pieces, own[0])):
            yield from _numeral(pieces, start, end)
            pieces = []
        if own and (pieces or own[0] not in _JOINERS):
            start, reached = start if pieces else word.start(), word.end()
            end = end if own[0] in _JOINERS else reached
            pieces += own
    yield from _numeral(pieces, start, end)
    for match in _HAN_NUMBER.finditer(text) if may_have_chinese(text) else ():
        fraction = "".join(str(_HAN_DIGITS[digit]) for digit in match[2] or "")
        yield Numeral(*match.span(), Value(_han(match[1]) + float(f"0.{fraction}"), 0))


def _pieces_of(word: str) -> list[str]:
    """Split a word into number words, as German joins them. Empty if it is no number."""
    if word in _JOINERS:
        return [word]
    pieces: list[str] = []
    while word[:3] in _STARTS and len(pieces) < _MOST_PIECES:
        starts = (word[:length] for length in range(_LONGEST_PIECE, 2, -1))
        if not (piece := next(filter(_PIECES.__contains__, starts), "")):
            break
        pieces.append(piece)
        word = word.removeprefix(piece)
    return [] if word else pieces


def _continues(pieces: list[str], piece: str) -> bool:
    """Whether `piece` extends the number: "twenty five" and "five hundred", but not "five six"."""
    if len(pieces) > _MOST_PIECES:
        return False
    if piece in _JOINERS or piece in _MULTIPLIERS:
        return True
    if piece in _HALVES:
        return pieces[-2:] == ["and", "a"]
    last = next(each for each in reversed(pieces) if each not in _JOINERS)
    if last in _MULTIPLIERS:
        return True
    worth = _SUMMANDS.get(last, 0)
    room = 100 if worth >= 100 else 10 if worth >= 20 else 0
    return pieces[-1] == last and _SUMMANDS[piece] < room


def _numeral(pieces: list[str], start: int, end: int) -> Iterator[Numeral]:
    if not pieces or (len(pieces) == 1 and pieces[0] in _HALVES):
        return
    total = group = 0.0
    for piece in pieces:
        worth = _MULTIPLIERS.get(piece, 0)
        if worth >= 1000:
            total, group = total + (group or 1) * worth, 0
        elif worth:
            group = (group or 1) * worth
        else:
            group += 0.5 if piece in _HALVES else _SUMMANDS.get(piece, 0)
    # "Two million" is as round as "2 million".
    step = _MULTIPLIERS[pieces[-1]] if total and not group and pieces[-1] in _MULTIPLIERS else 1
    yield Numeral(start, end, Value(total + group, 0 if (total + group) % step else step))


def _han(written: str) -> float:
    total = group = digit = 0.0
    for character in written:
        worth = _HAN_PLACES.get(character, 0)
        if worth >= 1e8:
            total, group = (total + group + digit) * worth, 0
        elif worth >= 1e4:
            total, group = total + (group + digit) * worth, 0
        elif worth:
            group += (digit or 1) * worth
        digit = 0 if worth else _HAN_DIGITS[character]
    return total + group + digit
