import pytest

from wikitool.sources.formats import Unreadable, extract

CHINESE = "河狸在河里筑坝，它们是一种生活在水中的动物。我们可以在这个地方看到它们的家。"
RUSSIAN = "Бобры строят плотины на реках, и это меняет жизнь всего леса."


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_help(codec):
    assert extract("河狸".encode(codec), "a.txt").text == "河狸"


def test_a_byte_order_mark_beats_a_named_encoding():
    assert extract("河狸".encode("utf-16"), "a.txt", encoding="gbk").text == "河狸"


def test_a_guess_is_recorded_and_shown_and_a_named_encoding_wins():
    guessed = extract(RUSSIAN.encode("cp1251"), "a.txt")
    assert guessed.encoding == "cp1251"
    assert "guessed to be cp1251" in guessed.warnings[0] and "--encoding" in guessed.warnings[0]
    named = extract("河狸".encode("gbk"), "a.txt", encoding="GBK")
    assert (named.text, named.encoding, named.warnings) == ("河狸", "gbk", ())


def test_ascii_and_late_utf_8_are_no_guess():
    for text in ("Otters.", "Otters. " * 50_000 + "Größe"):
        result = extract(text.encode(), "a.txt")
        assert (result.text, result.encoding, result.warnings) == (text, "utf-8", ())


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (CHINESE, "gbk"),
        ("河狸在河裡築壩，牠們是一種生活在水中的動物。我們可以在這個地方看到牠們的家。", "big5"),
        ("ビーバーは川にダムを作ることで知られている動物です。", "shift_jis"),
        ("ビーバーは川にダムを作ることで知られている動物です。", "euc_jp"),
        ("ビーバーは川にダムを作る。", "iso2022_jp"),
        ("비버는 강에 댐을 만드는 동물이다. 이 동물은 나무를 사용하고 물에서 산다.", "euc_kr"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("Οι κάστορες χτίζουν φράγματα στα ποτάμια και αλλάζουν το τοπίο.", "cp1253"),
        ("The café’s “best” otter costs £5.", "cp1252"),
        ("Die Größe der Dämme ist für Biber nicht wichtig.", "cp1252"),
        ("Le castor est très présent à côté des rivières.", "cp1252"),
        ("Bóbr jest zwierzęciem, które się nie boi wody i żyje w rzekach.", "cp1250"),
        ("Bobr je zvíře, které se živí dřevem a žije v řece.", "cp1250"),
        ("Beavers build dams.", "utf-16-le"),
    ],
)
def test_ordinary_text_in_a_legacy_encoding_is_detected(text, codec):
    assert extract(text.encode(codec), "a.txt").text == text


def test_a_stray_byte_costs_one_character_and_is_warned_of():
    page = '<!doctype html><meta charset="utf-8"><p>It’s the café'.encode() + b" \xa9 2009</p>"
    result = extract(page, "a.html")
    assert result.text == "It’s the café \ufffd 2009"
    assert result.warnings == ("1 of its characters cannot be read, and show as \ufffd",)


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
@pytest.mark.parametrize("label", ["ISO-8859-1", "windows-1252", "no-such-codec"])
def test_a_servers_label_does_not_spoil_a_text(codec, label):
    text = "The café’s “best” otter costs £5."
    assert extract(text.encode(codec), "a.txt", declared=label).text == text


@pytest.mark.parametrize("label", ["utf-8", "no-such-codec", "hex"])
def test_a_named_encoding_that_does_not_fit_is_an_error(label):
    with pytest.raises(Unreadable, match=label):
        extract(CHINESE.encode("gbk"), "a.txt", encoding=label)


def test_a_web_page_is_read_in_the_encoding_it_declares():
    page = '<html><meta charset="gb2312"><p>河狸</p>'
    assert extract(page.encode("gbk"), "a.html").text == "河狸"
    assert extract(page.encode("utf-8"), "a.html").text == "河狸"


def test_a_stray_nul_does_not_make_a_text_utf_16():
    text = "Die Größe der Dämme ist für Biber nicht wichtig."
    assert extract(f"{text}\0".encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-9", "cp1254", "Ağrı, 3–4 €"),
        ("tis-620", "cp874", "นาก 3–4 €"),
        ("us-ascii", "cp1252", "Crème, 3–4 €"),
        ("x-sjis", "cp932", "カワウソ①"),
        ("big5", "cp950", "水獺"),
        ("utf-16", "utf-8", "Größe"),
    ],
)
def test_a_label_is_read_as_browsers_read_it(label, codec, text):
    page = f'<html><!-- <meta charset="koi8-r"> --><meta charset="{label}"><p>{text}'
    first = extract(page.encode(codec), "a.html")
    stored = extract(page.encode(codec), "a.html", encoding=first.encoding, may_guess=False)
    assert first.text == stored.text == text


@pytest.mark.parametrize(
    ("recorded", "data", "text"),
    [
        (None, "\ufeffGröße".encode(), "Größe"),
        ("utf-16", "Größe".encode("utf-16"), "Größe"),
        (None, "Größe".encode("utf-16"), "Größe"),
        ("iso8859-1", "3–4".encode("cp1252"), "3–4"),
        ("gb2312", "镕".encode("gbk"), "镕"),
        ("cp1252", "é".encode(), "Ã©"),
    ],
)
def test_a_stored_source_is_read_as_its_page_records(recorded, data, text):
    assert extract(data, "a.txt", encoding=recorded, may_guess=False).text == text


def test_ascii_that_resembles_an_escaped_encoding_stays_as_written():
    assert extract(b"(format t ~{<:Ky~})", "a.txt").text == "(format t ~{<:Ky~})"


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_message_that_an_editor_saved_again_is_read(codec):
    message = "From: a@example.org\nContent-Type: text/plain; charset=latin-1\n\nGröße"
    assert extract(message.encode(codec), "a.eml").text.endswith("Größe")


@pytest.mark.parametrize(("label", "text"), [("cp850", "Größe"), ("iso-2022-kr", "비버")])
def test_a_message_may_use_an_encoding_that_browsers_lack(label, text):
    header = f"From: a@example.org\nContent-Type: text/plain; charset={label}\n\n"
    assert extract(header.encode() + text.encode(label), "a.eml").text.endswith(text)
