from email.message import EmailMessage

import pytest
from harness import fake_key

from wikitool.page.secrets import fingerprint
from wikitool.sources.leaks import without_tokens

TOKEN = "q8Zr2LmX0" + "vTb7Kd4Wn1Hs9Fy"
JWT = ".".join(["eyJhbGciOiJub25lIn0", "eyJzdWIiOiJhbm4ifQ", TOKEN])


def saved(markup, text="Otters swim."):
    return f"<!doctype html><head>{markup}</head><p>{text}</p>"


PAGE = saved(f"<script>start('{JWT}')</script>")


@pytest.mark.parametrize(
    "markup",
    [
        '<script>user = {"access_token": "@"}; start("@")</script>',
        "<script>sessionId = '@'</script>",
        '<script>localStorage.setItem("jwt", "@")</script>',
        '<script>headers["Authorization"] = "Bearer @"</script>',
        r'<script>JSON.parse("{\"sid\":\"@\"}")</script>',
        '<script src="/app.js?PHPSESSID=@"></script>',
        '<meta name="csrf-token" content="@">',
        '<input name="authenticity_token" type="hidden" value="@">',
        '<div data-state="{&quot;authToken&quot;:&quot;@&quot;}"></div>',
    ],
)
@pytest.mark.parametrize(
    "token", [TOKEN, TOKEN * 40, "3fa94c07b1e8" + "5d26a0c47e9b13f8d562"], ids=len
)
def test_a_token_is_blanked_wherever_the_markup_holds_it(markup, token):
    page = saved(markup.replace("@", token), "Größe").encode("cp1252")
    assert without_tokens(page, "Größe", ()) == page.replace(token.encode(), b"***")


def test_an_allowed_token_and_ordinary_scripts_stay():
    assert without_tokens(PAGE.encode(), "", [fingerprint(JWT)]) == PAGE.encode()
    page = saved('<script>session = "https://example.org/a/b"; author = "A"</script>').encode()
    assert without_tokens(page, "", ()) == page


@pytest.mark.parametrize("path", ["../inbox/dash.html", "raw/dash.html"])
def test_a_saved_page_is_published_without_its_token(wiki, path):
    wiki.write(path, PAGE)
    assert "***" in wiki.json("ingest", path)["warnings"][0]
    assert wiki.json("ingest", "-", stdin=PAGE)["sources"][0]["status"] == "duplicate"
    wiki.publish()
    assert wiki.remote.git("show", "main:raw/dash.html") == PAGE.replace(JWT, "***")


def test_a_committed_page_is_left_as_it_is_and_not_published(wiki):
    wiki.write("raw/dash.html", PAGE)
    wiki.commit()
    wiki.run("ingest", "raw/dash.html")
    assert wiki.read("raw/dash.html") == PAGE
    assert [finding["rule"] for finding in wiki.publish(code=1)["findings"]] == ["secret"]


def test_a_secret_that_is_shown_or_cannot_be_blanked_is_refused(wiki):
    archive = EmailMessage()
    archive["From"] = "browser@example.org"
    archive.set_content(PAGE, subtype="html", cte="base64")
    pages = (saved("", JWT), saved(f"<script>{fake_key()}</script>"), PAGE.encode("utf-16"))
    for page in (*pages, bytes(archive)):
        assert wiki.json("ingest", "-", stdin=page, code=2)["error"]["code"] == "secret"
