"""Figures for docs/performance.md: run this file with `--long -s` to print them."""

import json
import math
import os

import pytest
from harness import REAL_WIKIS, SHARED, needs_shared, real_wiki

from wikitool import Wiki
from wikitool.page.tokens import estimate
from wikitool.search.context import context
from wikitool.wording import forms_of, text_of

pytestmark = [needs_shared, pytest.mark.long]


def xquad(folder, language):
    """Make a page of each paragraph; return each question with its page and its answer."""
    data = json.loads((SHARED / f"data/xquad/xquad.{language}.json").read_text(encoding="utf-8"))
    folder.write("wikitool.toml", f'language = "{language}"')
    questions = []
    for number, paragraph in enumerate(
        p for article in data["data"] for p in article["paragraphs"]
    ):
        folder.write(f"kb/p{number}.md", paragraph["context"])
        questions += [
            (" ".join(q["question"].split()), f"kb/p{number}.md", q["answers"][0]["text"])
            for q in paragraph["qas"]
        ]
    return questions


@pytest.mark.parametrize(
    ("language", "target"), [("en", 0.96), ("de", 0.93), ("ru", 0.945), ("zh", 0.96)]
)
def test_search_finds_the_paragraph_that_a_question_was_written_for(folder, language, target):
    questions = xquad(folder, language)
    results = folder.json("search", "--queries", "-", stdin="\n".join(q for q, _, _ in questions))[
        "results"
    ]
    ranked = [[hit["path"] for hit in result["hits"]] for result in results]
    gains = [
        1 / math.log2(hits.index(page) + 2) if page in hits else 0
        for hits, (_, page, _) in zip(ranked, questions, strict=True)
    ]
    print(f"nDCG@10 {language}: {sum(gains) / len(gains):.3f}")
    assert sum(gains) / len(gains) >= target


def test_a_thousand_tokens_of_context_hold_the_answer(folder):
    questions = xquad(folder, "en")
    wiki = Wiki(folder.root)
    found = sum(
        answer in text_of(context(wiki, question, 1000, wording=forms_of))
        for question, _, answer in questions
    )
    print(f"answers in context: {found} of {len(questions)}")
    assert found >= 0.9 * len(questions)


@pytest.mark.parametrize("name", REAL_WIKIS)
def test_output_stays_within_its_limit_by_a_real_tokenizer(name, tmp_path, sealed_environment):
    with pytest.MonkeyPatch.context() as patch:
        for key in sealed_environment.keys() - os.environ.keys():  # The way to the model hub.
            patch.setenv(key, sealed_environment[key])
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(
            hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json")
        ).compile()
    wiki = real_wiki(name, tmp_path / name)
    pages = Wiki(wiki.root).snapshot().roles.pages
    ratios = []
    for number, path in enumerate(pages[:: len(pages) // 40]):
        for command, tokens in (("show", 1000), ("context", 4096)):
            output = wiki.run(command, path, "--tokens", tokens, "--session", number).out
            real = len(tokenizer.encode(output, add_special_tokens=False).ids)
            assert real <= tokens - 256
            ratios.append(estimate(output) / real)
    ratios.sort()
    print(
        f"estimate over real, {name}: {ratios[0]:.2f} to {ratios[-1]:.2f}, "
        f"median {ratios[len(ratios) // 2]:.2f}"
    )
    assert ratios[len(ratios) // 2] < 1.4
