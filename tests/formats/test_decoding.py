import pytest

from wikitool.formats import Unreadable, extract

CHINESE = "河狸在河里筑坝，它们是一种生活在水中的动物。我们可以在这个地方看到它们的家。"
RUSSIAN = "Бобры строят плотины на реках, и это меняет жизнь всего леса."


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_help(codec):
    assert extract("河狸".encode(codec), "a.txt").text == "河狸"


def test_a_byte_order_mark_beats_a_named_encoding():
    assert extract("河狸".encode("utf-16"), "a.txt", encoding="gbk").text == "河狸"


def test_too_little_legacy_text_is_refused_until_its_encoding_is_named():
    with pytest.raises(Unreadable, match="unsearchable") as caught:
        extract("河狸".encode("gbk"), "a.txt")
    assert caught.value.code == "unknown-encoding"
    assert "--encoding" in caught.value.hint
    assert extract("河狸".encode("gbk"), "a.txt", encoding="GBK") == ("河狸", "text", None, "gbk")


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


@pytest.mark.parametrize(
    "data",
    [
        "бобр".encode("cp1251"),
        "Größe über alles".encode() + b"\xff",
        "name: 河狸".encode("gbk"),
        "DECnet是由 Digital".encode("gbk"),
        "Die Komplexität".encode("cp850"),
        "Später wurde".encode("mac_roman"),
    ],
)
def test_doubtful_bytes_are_not_guessed_at(data):
    with pytest.raises(Unreadable) as caught:
        extract(data, "a.txt")
    assert caught.value.code == "unknown-encoding"


@pytest.mark.parametrize("label", ["utf-8", "no-such-codec", "hex"])
def test_a_named_encoding_that_does_not_fit_is_an_error(label):
    with pytest.raises(Unreadable, match=label):
        extract(CHINESE.encode("gbk"), "a.txt", encoding=label)


def test_a_web_page_is_read_in_the_encoding_it_declares():
    page = '<html><meta charset="gb2312"><p>河狸</p>'
    assert extract(page.encode("gbk"), "a.html").text == "河狸"
    assert extract(page.encode("utf-8"), "a.html").text == "河狸"
