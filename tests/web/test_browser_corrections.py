"""Correcting a claim by keyboard, on a screen as narrow as a phone's."""

import pytest
from web.test_browser_decisions import chromium, in_chromium  # noqa: F401

pytestmark = pytest.mark.long


def unfold(tab, summary):
    for _ in range(20):
        tab.press("Tab")
        if tab.value("document.activeElement.textContent").startswith(summary):
            return tab.press("Enter")
    raise AssertionError(f"no Tab reaches {summary!r}")


def test_settling_and_correcting_from_the_drawer(in_chromium, wiki, serve):  # noqa: F811
    tab = in_chromium
    path = wiki.page("Zoo", "> [!disputed]\n> - It opened in 1950.\n> - It opened in 1905.\n")
    wiki.publish()
    tab.goto(f"{serve(wiki)}page/kb/concepts/Zoo.html")
    tab.shows("article", "1905")
    for words in ("1950", "1905"):
        tab.press("n")
        tab.shows(".drawer .claim-text", words)
    unfold(tab, "Settle the dispute")
    tab.reach("Why").type("The minutes say so.")
    tab.use("Publish this side alone", "Settled")
    tab.use("Back to the page", "Zoo")
    tab.press("n")
    tab.shows(".drawer .owners-word", "The minutes say so.")
    unfold(tab, "Correct this claim")
    tab.reach("The right words").press("End")
    tab.type(" It is small.")
    tab.reach("Why").type("So it is.")
    tab.use("Publish the correction", "Corrected")
    assert "It is small.[^owner-" in wiki.remote.git("show", f"main:{path}")
