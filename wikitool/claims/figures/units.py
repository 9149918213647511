"""The spellings of units, currencies and words such as "million"."""

import re
from itertools import compress
from typing import NamedTuple

from wikitool.claims.figures.figure import PERCENT
from wikitool.claims.scripts import WidePattern, one_of
from wikitool.lazy import regex

MONEY = "money"
TEMPERATURE = "temperature"


class Unit(NamedTuple):
    """`spellings` is a pattern. Case matters only inside `(?-i:…)`."""

    dimension: str
    spellings: str
    factor: float = 0  # To the dimension's base unit; 0 if it cannot be converted.
    offset: float = 0


_METRE = r"met(?:er|re)[sn]?"
_DOLLAR_CODES = r"(?:US|AU|CA|NZ|HK|SG)D"
_OTHER_CODES = ("SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "KRW", "BRL", "MXN", "ZAR", "TRY", "UAH")
_DAY = 86_400
_YEAR = 365.25 * _DAY

# Where one spelling starts with another, the longer stands first.
UNITS = {
    PERCENT: Unit(
        "share",
        r"%(?:[ -]?p(?:oints?|unkten?|ts?)\b)?|per[ -]?cent(?:(?:age)?[ -]points?)?|pct|(?-i:pp)"
        r"|prozent\w*|v\. ?H\.|vom Hundert|процент\w*(?: пункт\w*)?"
        r"|п\. ?п\.|个百分点|pour ?cent|por ciento",
        1,
    ),
    "‰": Unit("share", r"‰|per ?mille|promille|промилле", 0.1),
    "bp": Unit("share", r"basis points?|(?-i:bps?)|basispunkte?n?|个?基点", 0.01),
    "ppm": Unit("trace", r"ppm|parts per million", 1),
    "ppb": Unit("trace", r"ppb|parts per billion", 1e-3),
    "$": Unit(
        MONEY,
        rf"(?:US ?)?\$|(?-i:{_DOLLAR_CODES})|долл(?:ар\w*)?|[美澳加港]元"
        r"|(?:(?:U\.?S\.?|Australian|Canadian|New Zealand|Hong Kong|Singapore)[ -])?dollars?",
    ),
    "€": Unit(MONEY, r"€|EUR|euros?|евро|欧元"),
    "£": Unit(MONEY, r"£|GBP|pounds? sterling|英镑"),
    "¥": Unit(MONEY, r"¥|JPY|CNY|RMB|yen|yuan|юан\w+|иен\w*|日元|人民币|元"),
    "₽": Unit(MONEY, r"₽|RUB|ro?ubles?|rubel|руб(?:л\w+)?|р\.|卢布"),
    "₹": Unit(MONEY, r"₹|INR|rupees?"),
    "CHF": Unit(MONEY, r"CHF|franken|swiss francs?"),
    "₿": Unit(MONEY, r"₿|BTC|bitcoins?|битко[ий]н\w*"),
    **{code: Unit(MONEY, f"(?-i:{code})") for code in _OTHER_CODES},
    "km/h": Unit(
        "speed", rf"km/h|kph|(?:km|kilo{_METRE}) (?:per|an|pro) (?:hour|stunde)|км/ч|公里/小时", 1
    ),
    "mph": Unit("speed", r"mph|miles (?:per|an) hour", 1.609344),
    "m/s": Unit("speed", rf"m/s|{_METRE} per second|м/с", 3.6),
    "km²": Unit(
        "area", rf"km[²2]|(?:square |sq\.? ?|quadrat)(?:km|kilo{_METRE})|км[²2]|平方公里", 1e6
    ),
    "m²": Unit("area", rf"m[²2]|qm|(?:square[ -]|sq\.? ?|quadrat)(?:{_METRE}|m)|м[²2]|平方米", 1),
    "sq mi": Unit("area", r"(?:square[ -]|sq\.? ?)mi(?:les?)?", 2_589_988.11),
    "sq ft": Unit("area", r"(?:square[ -]|sq\.?[ -]?)(?:feet|foot|ft)", 0.09290304),
    "ha": Unit("area", r"ha|hectares?|hektar|гектар\w*|га|公顷", 1e4),
    "acre": Unit("area", r"acres?", 4046.8564),
    "km": Unit("length", r"kms|公里", 1000),
    "kg": Unit("mass", r"kilos?|公斤", 1),
    "mi": Unit("length", r"miles?|mi|meilen?|мил[ьия]|英里", 1609.344),
    "yd": Unit("length", r"yards?|yds?", 0.9144),
    "ft": Unit("length", r"feet|foot|ft|фут\w*|英尺", 0.3048),
    "in": Unit("length", r"inch(?:es)?|zoll|дюйм\w*|英寸", 0.0254),
    "t": Unit("mass", r"(?-i:t)|ton(?:ne)?[sn]?|тонн\w*|吨", 1000),
    "lb": Unit("mass", r"lbs?|pounds?", 0.45359237),
    "gal": Unit("volume", r"gal(?:lons?)?|gallonen?|加仑", 3.785411784),
    "psi": Unit("pressure", r"psi", 6894.757),
    "°F": Unit(TEMPERATURE, r"° ?F|℉|(?:degrees? |grad )?fahrenheit", 5 / 9, -160 / 9),
    "°C": Unit(TEMPERATURE, r"° ?[CС]|℃|(?:degrees? |grad )?celsius|摄氏度", 1),
    "min": Unit("time", r"mins?|minute[sn]?|мин(?:ут\w*)?|分钟", 60),
    "h": Unit("time", r"(?-i:h)|hrs?|hours?|stunden?|час(?:а|ов)?|个?小时", 3600),
    "day": Unit("time", r"days?|(?:kalender)?tag(?:en?)?|день|дн(?:я|ей)|суток|天", _DAY),
    "week": Unit("time", r"weeks?|wochen?|недел\w+|周", 7 * _DAY),
    "month": Unit("time", r"months?|(?:kalender)?monat(?:en?)?|месяц\w*|个月", _YEAR / 12),
    "yr": Unit("time", r"years?|yrs?|annum|(?:kalender)?jahr(?:en?)?|год(?:а)?|лет|年|岁", _YEAR),
    "×": Unit("factor", r"[x×](?! ?\d)|fold|fach\w*|倍"),
}
_SPELLED_OUT = {name: unit.spellings for name, unit in UNITS.items()}

# Each prefix, with its factor and its spellings.
_METRIC_PREFIXES = {
    "E": (1e18, r"(?-i:E)|exa"),
    "P": (1e15, r"(?-i:P)|peta"),
    "T": (1e12, r"T|(?-i:Т)|tera|тера"),
    "G": (1e9, r"G|(?-i:Г)|giga|гига"),
    "M": (1e6, r"(?-i:M|М)|m(?=hz|bps|bit)|mega|мега|兆"),
    "k": (1e3, r"k|к|kilo|кило|千"),
    "d": (0.1, r"d|de[cz]i"),
    "c": (0.01, r"c|с|[cz]enti|санти|厘"),
    "m": (1e-3, r"(?-i:m|м)|milli|милли|毫"),
    "µ": (1e-6, r"[µμ]|(?-i:u)|mc|мк|mi[ck]ro|микро|微"),
    "n": (1e-9, r"(?-i:n|н)|nano|нано|纳"),
}
# The units that take them, each with the prefixes that are in use.
_METRIC = {
    "m": (Unit("length", rf"(?-i:m|м)|(?<=K)M|{_METRE}|метр(?:а|ов|ах|ами|ы)?|米", 1), "kcmµn"),
    "g": (Unit("mass", r"(?-i:g|(?<=[км])г)|(?<=k)gs?|gramm?e?s?|грамм\w*|克", 1e-3), "kmµn"),
    "l": (Unit("volume", r"l|(?<=м)л|lit(?:er|re)[sn]?|литр\w*|升", 1), "dcmµ"),
    "s": (
        Unit(
            "time",
            r"(?-i:s|(?<=м)с)|secs?|seconds|(?<!\d )(?<!\d-)second|sekunden?|сек(?:унд\w*)?|秒",
            1,
        ),
        "mµn",
    ),
    "bit/s": (Unit("data rate", r"(?-i:b)(?:ps|/s)|bits?(?:/s| per second)|бит/с", 1), "kMGTP"),
    "B/s": (Unit("data rate", r"(?-i:B)(?:ps|/s)|bytes? per second", 8), "kMGT"),
    "B": (
        Unit("data", r"(?<=[kMGTPE])(?-i:i?B)|(?<=k)b|bytes?|(?<=[кМГТ])Б|байт\w*|字节", 1),
        "kMGTPE",
    ),
    "bit": (Unit("data", r"(?<=[a-z])bits?", 1 / 8), "kMGT"),
    "Wh": (Unit("energy", r"Wh|watt[ -]?(?:hours?|stunden?)|Вт[·⋅]?ч|瓦时", 3600), "kMGT"),
    "J": (Unit("energy", r"(?<=[kMG])(?-i:J)|joules?", 1), "kMG"),
    "W": (Unit("power", r"(?-i:W)|(?<=[kG])w|watts?|Вт|瓦", 1), "mkMGT"),
    "Hz": (Unit("frequency", r"Hz|hertz|Гц|赫兹", 1), "kMGT"),
    "V": (Unit("voltage", r"(?-i:V)(?!\. [A-Z])|volts?|伏", 1), "mk"),
    "Ah": (Unit("charge", r"(?-i:Ah)", 1), "m"),
    "A": (Unit("current", r"(?-i:A(?! ?\w|\.\w)|(?<=[mkµμ])A)|amp(?:ere)?s?", 1), "µmk"),
    "Pa": (Unit("pressure", r"(?-i:Pa)|pascals?", 1), "kMG"),
    "bar": (Unit("pressure", r"(?-i:bar)", 1e5), "m"),
    "FLOPS": (Unit("computing", r"flop(?:s|/s)?", 1), "MGTPE"),
}
UNITS |= {
    prefix + name: unit._replace(
        factor=unit.factor * (_METRIC_PREFIXES[prefix][0] if prefix else 1)
    )
    for name, (unit, prefixes) in _METRIC.items()
    for prefix in ("", *prefixes)
}

# The currencies that may also stand before their amount.
_PREFIXES = {
    "$": rf"(?:US|[ACS]|AU|CA|NZ|HK)?\$|{_DOLLAR_CODES}",
    "€": r"€|EUR",
    "£": r"£|GBP",
    "¥": r"¥|JPY|CNY|RMB",
    "₽": r"₽|RUB",
    "₹": r"₹|INR|Rs\.?",
    "CHF": r"CHF",
    "₿": r"₿",
    **{code: code for code in _OTHER_CODES},
}

_SCALES = {
    1e12: r"trillions?|trn?|tn|billionen|bio\.?|трлн\.?|триллион\w*|万亿|萬億|(?<=\d)(?-i:T(?!€))",
    1e9: r"billions?|bi?l?n|milliarden?|mrd\.?|млрд\.?|миллиард\w*|十亿|(?-i:B)",
    1e8: r"亿|億",
    1e7: r"crores?|千万",
    1e6: r"million(?:s|en)?|ml?n|mio\.?|млн\.?|миллион\w*|百万|(?-i:MM?)",
    1e5: r"lakhs?",
    1e4: r"万|萬",
    1e3: r"thousands?|tausend|tsd\.?|тыс(?:яч\w*|\.)?|千(?![米克瓦])|(?<=\d)k|(?-i:k|T(?=€|EUR))",
    1e2: r"hundred",
}
# A Chinese word needs no space after it, nor does the T for "thousand" in TEUR.
_WORD_END = r"(?-i:(?<=[\u3400-\u9fff%])|(?<=\bT)(?=EUR)|(?![^\W\u3400-\u9fff]))"


# Between a number and its unit. It is possessive and looks ahead, since trying every unit is slow.
_GAP = r"(?:,[-–]|\+)?+[*_=]{0,3}+(?>-| ?\n? ?)[多余]?+(?=[^\s\d,.;:|()\[\]/-])"
_UNIT = WidePattern(_GAP + one_of(_SPELLED_OUT.values()) + _WORD_END, re.IGNORECASE)
_METRIC_UNIT = WidePattern(
    f"{_GAP}{one_of(spellings for _, spellings in _METRIC_PREFIXES.values())}??"
    f"{one_of(unit.spellings for unit, _ in _METRIC.values())}{_WORD_END}",
    re.IGNORECASE,
)
_SCALE = WidePattern(_GAP + one_of(_SCALES.values()) + _WORD_END, re.IGNORECASE)
_PREFIX = regex(rf"(?<![A-Za-z]){one_of(_PREFIXES.values())} ?\Z")
_UNIT_NAMES, _SCALE_VALUES, _PREFIX_NAMES = list(_SPELLED_OUT), list(_SCALES), list(_PREFIXES)
_METRIC_PARTS = [*_METRIC_PREFIXES, *_METRIC]


def unit_at(text: str, position: int) -> tuple[str, int]:
    """The unit that follows a number, if any, and where it ends."""
    if match := _UNIT.match(text, position):
        return _UNIT_NAMES[(match.lastindex or 0) - 1], match.end()
    if match := _METRIC_UNIT.match(text, position):
        name = "".join(compress(_METRIC_PARTS, match.groups()))
        if name in UNITS:
            return name, match.end()
    return "", position


def scale_at(text: str, position: int) -> tuple[float, int]:
    match = _SCALE.match(text, position)
    return (_SCALE_VALUES[(match.lastindex or 0) - 1], match.end()) if match else (1, position)


def currency_before(text: str, position: int) -> tuple[str, int]:
    """The currency that precedes a number, if any, and where it starts."""
    match = _PREFIX.search(text, max(0, position - 5), position)
    return (_PREFIX_NAMES[(match.lastindex or 0) - 1], match.start()) if match else ("", position)


def dimension_of(unit: str) -> str:
    """Units of one dimension can be converted. Each currency is a dimension of its own."""
    return UNITS[unit].dimension if unit in UNITS and UNITS[unit].factor else unit


def is_money(unit: str) -> bool:
    return unit in UNITS and UNITS[unit].dimension == MONEY


def converted(value: float, unit: str, to: str) -> float:
    if unit == to:
        return value
    base = value * UNITS[unit].factor + UNITS[unit].offset
    return (base - UNITS[to].offset) / UNITS[to].factor
