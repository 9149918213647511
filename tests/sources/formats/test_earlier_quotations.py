"""A true quotation that the last release verified stays verified with today's readers."""

import json
import subprocess
import sys

import pytest
from harness import SHARED, last_release, needs_shared

from wikitool.sources.formats import extract
from wikitool.sources.quotes.quotes import SourceText

# The last release runs this, so it imports from where that release kept these.
DRAW = """
import json, random, re, sys
from wikitool.formats import Unreadable, extract
from wikitool.evidence.quoting.quotes import SourceText

drawn = {}
for path in sys.argv[1:]:
    try:
        text = extract(open(path, "rb").read(), path).text
    except Unreadable:
        continue
    chance, source = random.Random(1), SourceText(text)
    paragraphs = [each.split() for each in text.split("\\n\\n") if each.strip()]
    runs = set()
    for words in chance.choices(paragraphs, k=min(600, 5 * len(paragraphs))):
        start = chance.randrange(max(1, len(words) - 5))
        runs.add(" ".join(words[start : start + chance.randint(5, 14)]))
    drawn[path] = sorted(run for run in runs if source.check(run).status == "verified")
json.dump(drawn, sys.stdout)
"""


@needs_shared
@pytest.mark.long
def test_quotations_from_the_last_releases_text_still_hold(tmp_path):
    last_release(tmp_path)
    files = {str(p): p for p in SHARED.glob("data/documents/*/*.*")}
    old = subprocess.run(
        [sys.executable, "-c", DRAW, *files], cwd=tmp_path, capture_output=True, check=True
    )
    drawn = json.loads(old.stdout)
    assert sum(map(len, drawn.values())) > 700
    lost = []
    for path, quotations in drawn.items():
        source = SourceText(extract(files[path].read_bytes(), path), quotations)
        for quotation in quotations:
            if source.check(quotation).status != "verified":
                lost.append((path, quotation))
    # A quotation of something that was misread is rightly lost.
    assert len(lost) < 0.025 * sum(map(len, drawn.values())), lost
