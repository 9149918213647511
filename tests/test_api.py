"""`Wiki`, as a program uses it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from wikitool import Wiki, WikiError


def test_a_source_goes_from_ingest_to_a_checked_page(wiki):
    api = Wiki(wiki.root)
    (source,) = api.ingest(text="Sea otters hold hands while they sleep.", title="Notes").sources
    assert (source.status, source.id) == ("new", "Source - Notes")
    assert "hold hands" in api.show(source.id).pages[1].text
    body = f'They stay close.[^1]\n\n[^1]: [[{source.id}]] "hold paws"'
    applied = api.apply([{"create": "Otter", "type": "concept", "body": body, "tags": ("sea",)}])
    assert applied.changed == ["kb/concepts/Otter.md"] and applied.counts["quote-not-found"] == 1
    report = api.lint("Otter")
    assert (report.error.code, report.findings[0].rule) == ("lint-failed", "quote-not-found")
    assert [hit.path for hit in api.search("close", tags="sea").results[0].hits] == applied.changed
    assert (api.status().quotations, api.status().verified) == (1, 0)
    assert wiki.json("budget", "status")["calls"] == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda api: api.ingest(),
        lambda api: api.ingest(""),
        lambda api: api.ingest(text="Héllo.", title="Note", encoding="latin-1"),
        lambda api: api.search(),
        lambda api: api.show(),
        lambda api: api.show("Ghost"),
        lambda api: api.search("otter", limit=-1),
        lambda api: api.list(limit=-1),
        lambda api: api.lint(limit=-1),
        lambda api: api.show("index", offset=-1),
        lambda api: api.apply([]),
        lambda api: api.apply([{"append": "Ghost", "body": "Text."}]),
    ],
)
def test_bad_input_raises_an_error_with_a_hint(wiki, call):
    with pytest.raises(WikiError) as raised:
        call(Wiki(wiki.root))
    assert raised.value.hint and not wiki.git("status", "--porcelain")


def test_a_mistyped_path_is_refused_and_not_made_an_empty_wiki(tmp_path):
    with pytest.raises(WikiError, match="is not a folder"):
        Wiki(tmp_path / "wikki").lint()
    assert not (tmp_path / "wikki").exists()


@pytest.mark.parametrize("is_shared", [True, False])
def test_threads_lose_no_edit_and_no_cache(wiki, is_shared):
    wiki.page("Otter")
    shared = Wiki(wiki.root)
    shared.lint()
    (catalog,) = (wiki.root / "tools/.wikitool_session/cache").glob("catalog-*.sqlite")

    def work(number):
        api = shared if is_shared else Wiki(wiki.root)
        api.apply([{"append": "Otter", "body": f"Line{number}."}])
        return api.search(f"Line{number}").results[0].hits[0].path, api.lint().pages

    with catalog.open("rb") as held, ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(8))) == {("kb/concepts/Otter.md", 1)}
        assert held.read() == catalog.read_bytes()
    assert all(f"Line{number}." in wiki.read("kb/concepts/Otter.md") for number in range(8))


def test_a_second_thread_waits_for_the_lock(wiki):
    api, order = Wiki(wiki.root), []

    def enter():
        with api.lock():
            order.append("second")

    second = threading.Thread(target=enter)
    with api.lock():
        second.start()
        second.join(0.2)
        order.append("first")
    second.join()
    assert order == ["first", "second"]
