"""Detect a legacy encoding, or say that the bytes do not tell.

Statistical detectors always have a favourite, and on short or mostly ASCII text it is often wrong.
So a reading counts only if it looks like a language, and no different reading does as well.
"""

import re
from collections import Counter

_SAMPLE_BYTES = 65_536

# Encoding, the letters that a language adds to ASCII, and some of its commonest words.
_LATIN = (
    ("cp1252", "àáâãäåæçèéêëíîïñóôöøúüß", "the and of with that is"),
    ("cp1252", "äöüßé", "der die und das ist nicht"),
    ("cp1252", "àâæçèéêëîïôœùûü", "le les des est une et"),
    ("cp1252", "áéíñóúü", "el los las que del y"),
    ("cp1252", "àáâãçéêíóôõúü", "que não uma os com em"),
    ("cp1252", "àèéìòóù", "il che di della per è"),
    ("cp1252", "åäæéöø", "och og att det som på"),
    ("cp1252", "áéèëíïóöü", "het een van en niet dat"),
    ("cp1250", "ąćęłńóśźż", "się nie jest że w z"),
    ("iso8859-2", "ąćęłńóśźż", "się nie jest że w z"),
    ("cp1250", "áäčďéěíĺľňóôŕřšťúůýž", "je se že na v jsou"),
    ("iso8859-2", "áäčďéěíĺľňóôŕřšťúůýž", "je se že na v jsou"),
    ("cp1250", "áéíóöőúüű", "az és hogy nem egy van"),
    ("cp1250", "čćđšž", "je se da na su za"),
    ("cp1250", "ăâîşţ", "şi în este cu că nu"),
    ("cp1254", "âçğıîöşûü\u0307", "bir ve bu için ile çok"),
    ("cp1257", "āąčēėęģīįķļņšūųž", "ir un yra kad ar su"),
)
_SYMBOLS = "\xa0\xad€£¥¢§©®™°±²³µ¶·ºª¼½¾×÷¡¿«»‘’‚“”„‹›–—…•†‰´"

# Encodings, and letters that make up at least the given share of any ordinary text in them.
_OTHER_SCRIPTS = (
    (
        ("gb18030",),
        "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用行所成方多其",
        0.12,
    ),
    (
        ("cp950",),
        "的一是不了在人有我他這個們中來上大為和國地到以說時要就出會可也你對生能而子那得於著下自之年過發後作裡用行所成方多其",
        0.12,
    ),
    (("cp932", "euc_jp"), "のにはをたがでてとしれさいるなかすま", 0.15),
    (("cp949",), "이다는의에을를가하고지한은로서기사도니", 0.15),
    (("cp1251", "koi8-r", "cp866"), "оеаинтсрві", 0.5),
    (("cp1253",), "αοιετσνηάίέό", 0.5),
    (("cp1255",), "יוהלארתמב", 0.55),
    (("cp1256",), "اليمونرت", 0.5),
    (("cp874",), "านรอกเงม่้", 0.36),
)
_LEAST_LETTERS = 16
# A symbol inside a word, or letters and symbols that keep no company with ASCII letters.
_MISPLACED_IN_LATIN = (
    r"[A-Za-z][£¥¢§©±²³¶¼½¾¡¿„‚“”†‰‹›•][a-zà-ÿ]|[^\0-\x7f\xa0‘-…]{5}"
    r"|(?<!\w)(?:[À-ſ]{2,}|[µ-¿][°-¿])(?![^\W\d])|[°-¿]{2}[A-Za-z]"
)
# Serbian capitals in Russian text are the Mac's encoding, read as that of Windows.
_MISPLACED_ELSEWHERE = r"[ЂЃЌЉЊЋЏђѓќљњћџ‚†‡€‰‹›•][а-я]*[ыэйья]|[ЂЃЌЉЊЋЏ]{2}"


def detect_encoding(data: bytes) -> str | None:
    sample = _sample(data)
    if re.search(rb"[\x80-\xff]{4}", sample) and (encoding := _other_script(sample)):
        return encoding
    return _latin(sample)


def _sample(data: bytes) -> bytes:
    """Whole lines from where the text first leaves ASCII."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 1024) if first else 0
    sample = data[start : start + _SAMPLE_BYTES]
    if start + _SAMPLE_BYTES < len(data):
        # No multi-byte character holds a byte below "0", so it is safe to cut after one.
        return sample.rstrip(bytes(range(0x30, 0x100))) or sample
    return sample


def _latin(sample: bytes) -> str | None:
    readings: dict[str, tuple[int, str]] = {}
    for encoding, letters, common_words in _LATIN:
        text = sample.decode(encoding, "replace")
        lowered = text.lower()
        if not set(re.findall(r"[^\0-\x7f]", lowered)) <= set(letters + _SYMBOLS):
            continue
        if not re.search("[a-z]{2}", lowered) or _looks_garbled(text, _MISPLACED_IN_LATIN):
            continue
        words = Counter(re.findall(r"\w+", lowered))
        score = sum(words[word] for word in common_words.split())
        # Only the Western encoding is common enough to go without a word in its favour.
        if (score or encoding == "cp1252") and score > readings.get(text, (-1,))[0]:
            readings[text] = (score, encoding)
    ranked = sorted(readings.values(), reverse=True)
    if len(ranked) == 1 or (ranked and ranked[0][0] >= 2 * ranked[1][0] + 2):
        return ranked[0][1]
    return None


def _looks_garbled(text: str, misplaced: str) -> bool:
    """Whether over one in a hundred non-ASCII characters stands where no writer would put it."""
    beyond_ascii = re.findall(r"(?s)(?<=(.))([^\0-\x7f])", text)
    capitals_inside_words = sum(a.islower() and b.isupper() for a, b in beyond_ascii)
    return (capitals_inside_words + len(re.findall(misplaced, text))) * 100 > len(beyond_ascii)


def _other_script(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    fitting = []
    for encodings, common, least_share in _OTHER_SCRIPTS:
        for encoding in encodings:
            try:
                text = sample.decode(encoding)
            except UnicodeDecodeError:
                continue
            letters = Counter(
                re.findall(r"[^\0-\xbf\u2000-\u206f\u3000-\u303f\uff00-\uff20]", text)
            )
            typical = [letters[letter] for letter in common if letter in letters]
            is_enough = letters.total() >= _LEAST_LETTERS and len(typical) >= 4
            is_typical = is_enough and sum(typical) >= least_share * letters.total()
            if is_typical and not _looks_garbled(text, _MISPLACED_ELSEWHERE):
                fitting.append(encoding)
    if not fitting:
        return None
    clean = from_bytes(sample, cp_isolation=fitting, preemptive_behaviour=False)
    return clean[0].encoding if len(clean) == 1 else None
