"""The spellings of units, currencies and words such as "million"."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wikitool.claims.figures.figure import PERCENT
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
_RU_METRE = r"метр(?:а|ов|ах|ами|ы)?"
_DAY = 86_400
_YEAR = 365.25 * _DAY

# Where one spelling starts with another, the longer stands first.
UNITS = {
    PERCENT: Unit(
        "share",
        r"%|per[ -]?cent(?:age points?)?|pct|(?-i:pp)|prozent\w*|v\. ?H\.|vom Hundert|процент\w*"
        r"|п\. ?п\.|个百分点|pour ?cent|por ciento",
        1,
    ),
    "‰": Unit("share", r"‰|per ?mille|promille|промилле", 0.1),
    "bp": Unit("share", r"basis points?|basispunkte?n?", 0.01),
    "$": Unit(MONEY, r"(?:US ?)?\$|USD|(?:U\.?S\.?[ -])?dollars?|долл(?:ар\w*)?|美元"),
    "€": Unit(MONEY, r"€|EUR|euros?|евро|欧元"),
    "£": Unit(MONEY, r"£|GBP|pounds? sterling|英镑"),
    "¥": Unit(MONEY, r"¥|JPY|CNY|RMB|yen|yuan|юан\w+|иен\w*|日元|人民币|元"),
    "₽": Unit(MONEY, r"₽|RUB|ro?ubles?|rubel|руб(?:л\w+)?|р\.|卢布"),
    "₹": Unit(MONEY, r"₹|INR|rupees?"),
    "CHF": Unit(MONEY, r"CHF|franken|swiss francs?"),
    "₿": Unit(MONEY, r"₿|BTC|bitcoins?|битко[ий]н\w*"),
    "km/h": Unit(
        "speed", rf"km/h|kph|kilo{_METRE} (?:per|an|pro) (?:hour|stunde)|км/ч|公里/小时", 1
    ),
    "mph": Unit("speed", r"mph|miles (?:per|an) hour", 1.609344),
    "m/s": Unit("speed", r"m/s|м/с", 3.6),
    "km²": Unit(
        "area", rf"km[²2]|(?:square |sq\.? ?|quadrat)(?:km|kilo{_METRE})|км[²2]|平方公里", 1e6
    ),
    "m²": Unit("area", rf"m[²2]|qm|(?:square[ -]|sq\.? ?|quadrat)(?:{_METRE}|m)|м[²2]|平方米", 1),
    "sq mi": Unit("area", r"(?:square[ -]|sq\.? ?)mi(?:les?)?", 2_589_988.11),
    "sq ft": Unit("area", r"(?:square[ -]|sq\.?[ -]?)(?:feet|foot|ft)", 0.09290304),
    "ha": Unit("area", r"ha|hectares?|hektar|гектар\w*|га|公顷", 1e4),
    "acre": Unit("area", r"acres?", 4046.8564),
    "km": Unit("length", rf"kms?|kilo{_METRE}|км|кило{_RU_METRE}|公里|千米", 1000),
    "cm": Unit("length", rf"cm|[cz]enti{_METRE}|см|санти{_RU_METRE}|厘米", 0.01),
    "mm": Unit("length", rf"(?-i:mm)|milli{_METRE}|мм|милли{_RU_METRE}|毫米", 0.001),
    "µm": Unit("length", rf"[µμ]m|mi[ck]ro{_METRE}|мкм|微米", 1e-6),
    "nm": Unit("length", rf"(?-i:nm)|nano{_METRE}|нм|纳米", 1e-9),
    "m": Unit("length", rf"(?-i:m|м)|{_METRE}|{_RU_METRE}|米", 1),
    "mi": Unit("length", r"miles?|mi|meilen?|мил[ьия]|英里", 1609.344),
    "yd": Unit("length", r"yards?|yds?", 0.9144),
    "ft": Unit("length", r"feet|foot|ft|фут\w*|英尺", 0.3048),
    "in": Unit("length", r"inch(?:es)?|zoll|дюйм\w*|英寸", 0.0254),
    "kg": Unit("mass", r"kgs?|kilo(?:gramm?e?)?s?|кг|килограмм\w*|公斤|千克", 1),
    "mg": Unit("mass", r"mg|milligramm?s?|мг|毫克", 1e-6),
    "µg": Unit("mass", r"[µμ]g|mcg|mi[ck]rogramm?s?|мкг|微克", 1e-9),
    "g": Unit("mass", r"(?-i:g)|gramm?s?|грамм\w*|克", 1e-3),
    "t": Unit("mass", r"(?-i:t)|ton(?:ne)?[sn]?|тонн\w*|吨", 1000),
    "lb": Unit("mass", r"lbs?|pounds?", 0.45359237),
    "ml": Unit("volume", r"ml|millilit(?:er|re)s?|мл|毫升", 1e-3),
    "l": Unit("volume", r"l|lit(?:er|re)[sn]?|литр\w*|升", 1),
    "°F": Unit(TEMPERATURE, r"° ?F|℉|(?:degrees? |grad )?fahrenheit", 5 / 9, -160 / 9),
    "°C": Unit(TEMPERATURE, r"° ?[CС]|℃|(?:degrees? |grad )?celsius|摄氏度", 1),
    "ms": Unit("time", r"(?-i:ms)|millise(?:conds?|kunden?)|мс|миллисекунд\w*|毫秒", 1e-3),
    "s": Unit("time", r"(?-i:s)|secs?|seconds|sekunden?|сек(?:унд\w*)?|秒", 1),
    "min": Unit("time", r"mins?|minute[sn]?|мин(?:ут\w*)?|分钟", 60),
    "h": Unit("time", r"(?-i:h)|hrs?|hours?|stunden?|час(?:а|ов)?|个?小时", 3600),
    "day": Unit("time", r"days?|tag(?:en?)?|день|дн(?:я|ей)|суток|天", _DAY),
    "week": Unit("time", r"weeks?|wochen?|недел\w+|周", 7 * _DAY),
    "month": Unit("time", r"months?|monat(?:en?)?|месяц\w*|个月", _YEAR / 12),
    "yr": Unit("time", r"years?|yrs?|jahr(?:en?)?|год(?:а)?|лет|年|岁", _YEAR),
    "TB": Unit("data", r"(?-i:Ti?B)|terabytes?|ТБ", 1e12),
    "GB": Unit("data", r"(?-i:Gi?B)|gigabytes?|ГБ", 1e9),
    "MB": Unit("data", r"(?-i:Mi?B)|megabytes?|МБ", 1e6),
    "kB": Unit("data", r"ki?B|kilobytes?|КБ", 1e3),
    "TWh": Unit("energy", r"TWh", 1e9),
    "GWh": Unit("energy", r"GWh", 1e6),
    "MWh": Unit("energy", r"MWh", 1e3),
    "kWh": Unit("energy", r"kWh|kilowatt[ -]?(?:hours?|stunden?)", 1),
    "GW": Unit("power", r"GW|gigawatts?|ГВт", 1e9),
    "MW": Unit("power", r"(?-i:MW)|megawatts?|МВт", 1e6),
    "kW": Unit("power", r"kW|kilowatts?|кВт|千瓦", 1e3),
    "W": Unit("power", r"(?-i:W)|watts?|Вт", 1),
    "GHz": Unit("frequency", r"GHz|ГГц", 1e9),
    "MHz": Unit("frequency", r"MHz|МГц", 1e6),
    "kHz": Unit("frequency", r"kHz|кГц", 1e3),
    "Hz": Unit("frequency", r"Hz|hertz|Гц", 1),
    "×": Unit("factor", r"[x×](?! ?\d)|fold|fach\w*|倍"),
}

# The currencies that may also stand before their amount.
_PREFIXES = {
    "$": r"(?:US|[ACS]|AU|CA|NZ|HK)?\$|USD",
    "€": r"€|EUR",
    "£": r"£|GBP",
    "¥": r"¥|JPY|CNY|RMB",
    "₽": r"₽|RUB",
    "₹": r"₹|INR|Rs\.?",
    "CHF": r"CHF",
    "₿": r"₿",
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


def _one_of(patterns: Iterable[str]) -> str:
    """A group for each pattern, so that a match's `lastindex` says which one it was."""
    return "(?:" + "|".join(f"({pattern})" for pattern in patterns) + ")"


# It gives nothing back, and a word or a sign must follow: trying every spelling is slow.
_GAP = r"(?:,[-–])?+[*_=]{0,3}+(?>-| ?\n? ?)[多余]?+(?=[^\s\d,.;:|()\[\]/-])"
_UNIT = regex(_GAP + _one_of(u.spellings for u in UNITS.values()) + _WORD_END, re.IGNORECASE)
_SCALE = regex(_GAP + _one_of(_SCALES.values()) + _WORD_END, re.IGNORECASE)
_PREFIX = regex(rf"(?<![A-Za-z]){_one_of(_PREFIXES.values())} ?\Z")
_UNIT_NAMES, _SCALE_VALUES, _PREFIX_NAMES = list(UNITS), list(_SCALES), list(_PREFIXES)


def unit_at(text: str, position: int) -> tuple[str, int]:
    """The unit that follows a number, if any, and where it ends."""
    match = _UNIT.match(text, position)
    return (_UNIT_NAMES[(match.lastindex or 0) - 1], match.end()) if match else ("", position)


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


def converted(value: float, unit: str, to: str) -> float:
    if unit == to:
        return value
    base = value * UNITS[unit].factor + UNITS[unit].offset
    return (base - UNITS[to].offset) / UNITS[to].factor
