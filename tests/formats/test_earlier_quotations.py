"""A true quotation that the first release verified stays verified with today's readers."""

import json
import re
import subprocess
import sys

import pytest
from harness import SHARED, first_release, needs_shared

from wikitool.evidence.quoting.quotes import SourceText
from wikitool.formats import extract

DRAW = """
import json, random, re, sys
from wikitool.formats import Unreadable, extract
from wikitool.quoting.quotes import SourceText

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
# The release misread these, so what it verified in them was not true.
MISREAD = {"equations.docx", "strikethrough.docx", "habibi.pdf"}
# In a PDF it wrote R² as "R 2" and x′ as "x 0". Only a quotation at such a place may be lost.
OFF_THE_LINE = "[\\^_′⁰¹²³⁴-⁹₀-₉]|^−1"


@needs_shared
@pytest.mark.long
def test_quotations_from_the_first_releases_text_still_hold(tmp_path):
    first_release(tmp_path)
    files = {str(p): p for p in SHARED.glob("data/documents/*/*.*") if p.name not in MISREAD}
    old = subprocess.run(
        [sys.executable, "-c", DRAW, *files], cwd=tmp_path, capture_output=True, check=True
    )
    drawn = json.loads(old.stdout)
    assert sum(map(len, drawn.values())) > 700
    lost = []
    for path, quotations in drawn.items():
        source = SourceText(extract(files[path].read_bytes(), path), quotations)
        for quotation in quotations:
            if (verdict := source.check(quotation)).status != "verified":
                assert path.endswith(".pdf") and re.search(
                    OFF_THE_LINE, f"{quotation} {verdict.passage}"
                )
                lost.append(quotation)
    total = sum(map(len, drawn.values()))
    print(f"{len(lost)} of {total} quotations were lost")
    assert len(lost) < 0.025 * total
