import json
import random
import re
import textwrap
import unicodedata
from pathlib import Path

import documents
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikitool.sources.formats import extract
from wikitool.sources.quotes.quotes import SourceText

DATA = Path(__file__).parents[3] / "shared/data"


def check(source, quotation):
    return SourceText(source).check(quotation)


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        ("We  route\n   each\u00a0token", "we route each token."),
        ("It’s “fine” — really", 'It\'s "fine" -- really'),
        ("he said „ja“, «oui»", "he said 'ja', \"oui\""),
        ("a word—another", "a word - another"),
        ("the ﬁrst eﬀort", "The first effort"),
        ("it is il-\nlegal", "it is illegal"),
        ("it is il\u00ad\nlegal", "it is illegal"),
        ("a well-\nknown e-mail", "a well-known email"),
        ("a **bold**, _new_ `idea`", "a bold, new *idea*"),
        ("DIE STRASSE", "die Straße"),
        (unicodedata.normalize("NFD", "café Größe 한국어"), "café Größe 한국어"),
        ("Бобры строят\nплотины", "бобры строят плотины"),
        ("河狸在河里\n筑坝，共12座。", "里筑坝, 共 12 座"),
        ("到2020，5个", "5个"),
        ("pages 10–20 at −5 °C", "pages 10-20 at -5°C"),
        ("bis 10\u202f000 Euro", "10 000 Euro"),
        ("420\n126", "420 126"),
        ("10² m² of CO₂", "10^2 m2 of CO2"),
        ("otters swim² daily", "otters swim"),
        ("¹Natürliche Personen", "Natürliche Personen"),
        ("- 5 otters", "5 otters"),
        ("it was 12. Then", "was 12"),
        ("Ann's otter", "Ann"),
        ("see [the dam](https://x.org/a_(b)) and [[Otter|otters]] now", "the dam and otters now"),
        ("see [the dam](dam.md) now", "see [the dam](dam.md) now"),
        ("otters swim.[^1] They dive[12] too", "otters swim. They dive too"),
        ("> otters\n> swim &amp; <b>dive</b>", "otters swim & dive"),
        ("the fee is ~~50~~40 euros", "the fee is 40 euros"),
        ("the fee is ~~50~~40 euros", "is ~~50~~40 euros"),
        ("| otter | | 12 |", "otter 12"),
        ("at 5 s⁻¹ and x^{a}y", "at 5 s-1 and xay"),
        ("wait... what", "wait… what"),
        ("a [...] b", "a [...] b"),
        ("otters swim far", "… swim far …"),
        ("otters\n\fswim", "otters swim"),
        ("Всё ещё растёт", "все еще растет"),
        (unicodedata.normalize("NFD", "ещё растёт"), "ещё растет"),
        ("from A -> B if n <= 5", "from A → B if n ≤ 5"),
        ("The otter swim far", "[t]he otter swim [sic] far"),
        ("otters [3, 5] swim (Lee et al., 2019; Kim, 2020) far", "otters swim far"),
        ("Head\n\nit is il-\n\n1\n\fHead\n\nlegal here\n\n2", "it is illegal here"),
    ],
)
def test_typography_is_forgiven(source, quotation):
    assert check(source, quotation).status == "verified"


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        ("count is 120", "count is 12"),
        ("count is 112", "12"),
        ("it is safe", "it is [not] safe"),
        ("if n <= 5", "if n < 5"),
        ("it is (Until 2019) safe", "it is safe"),
        ("by 15 m", "by 1.5 m"),
        ("by 1.5 m", "by 15 m"),
        ("by 1.5 m", "by 1,5 m"),
        ("by 1, 5 m", "by 1,5 m"),
        ("11.5", "1.5"),
        ("1.55", "1.5"),
        ("1.5 m", "5 m"),
        ("by .5 m", "5 m"),
        ("by 5 m", ".5 m"),
        ("costs 5,000", "costs 5"),
        ("costs 5 000", "costs 5"),
        ("1 230 Euro", "230 Euro"),
        ("at -5 degrees", "5 degrees"),
        ("at -5 degrees", "at 5 degrees"),
        ("at **−5** degrees", "at 5 degrees"),
        ("at 5 degrees", "-5 degrees"),
        ("lost -$5", "lost $5"),
        ("rate 1e-5", "rate 1e5"),
        ("1-2 days", "12 days"),
        ("1 2 days", "12 days"),
        ("10–20 days", "20 days"),
        ("5*3", "53"),
        ("10²", "102"),
        ("2^n", "2n"),
        ("it is ~~quite safe~~ unsafe", "quite safe"),
        ("it is ~~safe~~ unsafe", "it is safe"),
        ("the fee is ~~50~~40", "is 5040"),
        ("102", "10²"),
        ("10²", "10"),
        ("10⁻²", "10²"),
        ("5 m²", "5 m"),
        ("1½", "11/2"),
        ("up 5 points", "up 5%"),
        ("x > 5", "x < 5"),
        ("§ 12a", "§ 12"),
        ("we can't", "we can"),
        ("we can’t go", "we cant go"),
        ("we're", "were"),
        ("nowhere", "now here"),
        ("now here", "nowhere"),
        ("il-\nlegal", "legal"),
        ("il-\n1\n\flegal", "legal"),
        ("non-toxic", "toxic"),
        ("un**safe**", "safe"),
        ("schön", "schon"),
        ("cafe\u0301", "cafe"),
        ("ﬁre", "ire"),
        ("незаконно", "законно"),
        ("共120座", "共12"),
        ("共12万座", "共12"),
        ("气温-5度", "气温5度"),
        ("河狸不筑坝", "河狸筑坝"),
        ("it is not safe", "it is safe"),
        ("see [a](one.md)", "see [a](two.md)"),
        ("it costs\n500\n\fdollars", "it costs dollars"),
        ("one two three four five six", "six … one"),
        ("one two three\n\nfour five six", "one … six"),
        ("anything", "…"),
        ("", "anything"),
    ],
)
def test_no_changed_word_or_number_is_forgiven(source, quotation):
    assert check(source, quotation).status == "not-found"


@pytest.mark.parametrize("gap", ["…", "...", " [...] ", " […] ", " . . . ", " (…) "])
def test_a_gap_of_four_words_is_accepted(gap):
    assert check("Otters, as we all know, swim.", f"Otters{gap}swim").status == "verified"


@pytest.mark.parametrize(
    ("source", "quotation", "left_out"),
    [
        ("The drug is not at all safe.", "The drug is … safe", "not at all"),
        ("It is not safe, though some people call it safe.", "It is … safe", "not"),
        ("It is said by many that it is not wholesome.", "is … wholesome", "not"),
        ("a b c d e f never g", "a … f … g", "never"),
        ("河狸从来不在河里筑坝", "河狸……在河里筑坝", "从来不"),
    ],
)
def test_a_short_gap_is_unchecked_and_shown(source, quotation, left_out):
    verdict = check(source, quotation)
    assert (verdict.status, verdict.left_out) == ("unchecked", left_out)


def test_a_match_gives_the_real_text_and_its_place():
    assert check("a\n\nThe “ﬁrst”\n otter.", 'the "first" otter') == (
        "verified",
        "The “ﬁrst” otter",
        "line 3",
        "",
        3,
    )
    assert check("a\n\fb\n\fthe otter", "the otter").place == "page 3"


def test_a_miss_gives_the_closest_passage():
    filler = "".join(f"Beavers built dam number {n} in the river.\n\n" for n in range(3000))
    verdict = check(
        filler + "The survey counted 21 otters.\n\n" + filler, "survey counted 12 otters"
    )
    assert verdict[:4] == ("not-found", "The survey counted 21 otters.", "line 6001", "")


def test_expecting_the_quotations_of_a_long_text_changes_no_verdict():
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("abcdeßя河", k=chance.randint(2, 9))) for _ in range(900)]
    words = chance.choices(vocabulary, k=45_000)
    starts = [0, len(words) - 8, *chance.sample(range(len(words) - 8), 150)]
    true = [" ".join(words[start : start + chance.randint(2, 8)]) for start in starts]
    false = [" ".join([*words[n : n + 5], "otter", *words[n + 6 : n + 12]]) for n in starts[2:20]]
    plain, expecting = SourceText(" ".join(words)), SourceText(" ".join(words), true + false)
    assert [expecting.check(each) for each in true] == [plain.check(each) for each in true]
    for quotation in false:
        verdict = expecting.check(quotation)
        assert verdict.status == "not-found" and quotation.partition(" otter")[0] in verdict.passage


def test_the_passage_of_a_long_gap_is_bounded():
    passage = check("First " + "word " * 500 + "last", "First … last").passage
    assert re.fullmatch("First .{280,300} last", passage)


@settings(deadline=None, max_examples=150, database=None)
@given(st.text("ab1 \n\f-'.,*[]()…²ﬁß河\u0301\xad", max_size=30), st.data())
def test_any_text_gets_a_verdict_on_one_line(source, data):
    start = data.draw(st.integers(0, len(source)))
    verdict = check(source, source[start : data.draw(st.integers(start, len(source)))])
    assert "\n" not in verdict.passage
    assert bool(verdict.left_out) == (verdict.status == "unchecked")


def real_sources():
    """Each source's bytes and name, its paragraphs as written, and how many quotations to draw."""
    for path in sorted(DATA.glob("wikis/*/raw/**/*.md")):
        body = path.read_text(encoding="utf-8").split("\n---\n", 1)[-1]
        yield path.read_bytes(), path.name, body.split("\n\n"), 5
    for path in sorted(DATA.glob("wikis/*/archive/*.json")):
        sections = json.loads(path.read_bytes())["paragraphen"]
        yield path.read_bytes(), path.name, [section["inhalt"] for section in sections], 50
    english = [
        text for text in xquad("en") if text.encode("cp1252", "ignore").decode("cp1252") == text
    ]
    lines = "\n\n".join(textwrap.fill(text, 80) for text in english[:40]).split("\n")
    pages = ["\n".join(lines[start : start + 25]) for start in range(0, len(lines), 25)]
    yield documents.pdf(*pages, header="Collected Notes"), "a.pdf", english[:40], 80
    for build, name, language in (
        (documents.html, "a.html", "ru"),
        (documents.docx, "a.docx", "zh"),
    ):
        paragraphs = xquad(language)[:60]
        yield build(*paragraphs), name, paragraphs, 80


def xquad(language):
    articles = json.loads((DATA / f"xquad/xquad.{language}.json").read_bytes())["data"]
    return [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]


def draw(paragraphs, chance):
    """A run of words. Chinese, which has no spaces, is cut after punctuation."""
    split = (
        re.findall(r"[^\s，。、]+[，。、\s]*", text)
        for text in chance.sample(paragraphs, len(paragraphs))
    )
    words = next(words for words in split if len(words) >= 8)
    length = chance.randint(6, min(len(words), 25))
    start = chance.randint(0, len(words) - length)
    return words[start : start + length]


def retype(text, chance):
    text = " ".join(text.split())
    habits = [
        lambda t: t.translate(str.maketrans("‘’“”„«»–—", '\'\'"""""--')),
        lambda t: t.replace("'", "’").replace(" - ", " — "),
        lambda t: t.replace("**", "").replace("`", ""),
        lambda t: re.sub(r"(?<= )([^\W\d_]{5,})(?= )", r"*\1*", t, count=1),
        lambda t: t.replace("fi", "ﬁ"),
        lambda t: t[0].swapcase() + t[1:],
        lambda t: t.rstrip(",;:.，。、 ") + ".",
        lambda t: unicodedata.normalize("NFD", t),
    ]
    for habit in chance.sample(habits, 4):
        text = habit(text)
    return text


def falsify(text, chance):
    """The text with one word, one number and one negation changed, as far as it has them."""
    words = list(re.finditer(r"[\u4e00-\u9fff]|[^\W\d_]{2,}", text))
    for word in chance.sample(words[1:], min(1, len(words[1:]))):
        yield text[: word.start()] + "otter" + text[word.end() :]
        yield text[: word.start()] + ("不" if len(word[0]) == 1 else "not ") + text[word.start() :]
    if digits := list(re.finditer("[0-9]", text)):
        at = chance.choice(digits).start()
        yield text[:at] + str(int(text[at]) + 70) + text[at + 1 :]
    if negation := re.search(r"(?<=\w )(?:not|nicht|не) (?=\w)|(?<=\w)不(?=\w)", text):
        yield text[: negation.start()] + text[negation.end() :]


@pytest.mark.long
@pytest.mark.skipif(not DATA.is_dir(), reason="needs the shared sources")
def test_true_quotations_pass_and_changed_ones_do_not():
    chance = random.Random(1)
    drawn, refused, let_through = 0, [], []
    for data, name, paragraphs, count in real_sources():
        source = SourceText(extract(data, name).text)
        for _ in range(count):
            words = draw(paragraphs, chance)
            if len(words) > 14 and chance.random() < 0.3:
                words[4:-4] = ["… "]
            drawn += 1
            quotation = "".join(words)
            if source.check(retype(quotation, chance)).status != "verified":
                refused.append(quotation)
            for changed in falsify(quotation, chance):
                if source.check(retype(changed, chance)).status != "not-found":
                    let_through.append(changed)
    assert drawn >= 500
    assert len(refused) <= drawn // 100, refused
    assert let_through == []
