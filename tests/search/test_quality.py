"""The figures of docs/accuracy.md: run this file with `--long -s` to print them."""

import json
import math
import os
import re

import pytest
from harness import REAL_WIKIS, SHARED, needs_shared, real_wiki

from wikitool import Wiki
from wikitool.page.tokens import estimate
from wikitool.search.context import context
from wikitool.wording import text_of

pytestmark = [needs_shared, pytest.mark.long]


MODEL = "Xenova/all-MiniLM-L6-v2"
# What plain BM25 scores, less 0.01.
XQUAD_FLOORS = {"en": 0.957, "de": 0.929, "ru": 0.942, "zh": 0.955}


@pytest.fixture
def model_hub(sealed_environment, monkeypatch):
    """Gives back the variables that lead to the hub."""
    for key in sealed_environment.keys() - os.environ.keys():
        if re.search("^HF_|_PROXY$|CERT|CA_BUNDLE", key, re.IGNORECASE):
            monkeypatch.setenv(key, sealed_environment[key])


def xquad(folder, language, is_kept=lambda article: True):
    """Make a page of each paragraph; return each question with its page and its answer."""
    data = json.loads((SHARED / f"data/xquad/xquad.{language}.json").read_text(encoding="utf-8"))
    folder.write("wikitool.toml", f'language = "{language}"')
    paragraphs = [(n, p) for n, article in enumerate(data["data"]) for p in article["paragraphs"]]
    questions = []
    for number, (article, paragraph) in enumerate(paragraphs):
        if is_kept(article):
            folder.write(f"kb/p{number}.md", paragraph["context"])
        questions += [
            (" ".join(q["question"].split()), f"kb/p{number}.md", q["answers"][0]["text"])
            for q in paragraph["qas"]
        ]
    return questions


def cranfield(folder):
    """Make a page of each abstract; return each query with its relevant pages."""

    def texts(name):
        records = re.split(r"^\.I ", (SHARED / "data/cranfield" / name).read_text(), flags=re.M)
        return [record.partition(".W")[2].strip() for record in records[1:]]

    folder.write("wikitool.toml", 'language = "en"')
    for number, text in enumerate(texts("cran.all.1400"), 1):
        folder.write(f"kb/d{number}.md", text)
    queries = [(" ".join(text.split()), set()) for text in texts("cran.qry")]
    for line in (SHARED / "data/cranfield/cranqrel").read_text().splitlines():
        query, document, grade = map(int, line.split())
        if 1 <= grade <= 4:
            queries[query - 1][1].add(f"kb/d{document}.md")
    return queries


def use_the_model(folder):
    folder.write("wikitool.toml", f'{folder.read("wikitool.toml")}\n[search]\nmodel = "{MODEL}"')
    folder.spawn("index", "embed")  # The hub's client reads its variables when it is imported.


def answers(folder, questions, *options):
    found = folder.json("search", "--queries", "-", *options, stdin="\n".join(questions))
    assert "warnings" not in found
    return found["results"]


def ndcg(folder, queries, label):
    """The mean nDCG@10 of these queries, each with its relevant pages."""
    total = 0
    results = answers(folder, [query for query, _ in queries])
    for result, (_, relevant) in zip(results, queries, strict=True):
        ranks = [rank for rank, hit in enumerate(result["hits"]) if hit["path"] in relevant]
        ideal = range(min(10, len(relevant)))
        gain, best = (sum(1 / math.log2(rank + 2) for rank in each) for each in (ranks, ideal))
        total += gain / best
    print(f"nDCG@10, {label}: {total / len(queries):.3f}")
    return total / len(queries)


def test_search_finds_the_abstracts_that_answer_a_query(folder):
    assert ndcg(folder, cranfield(folder), "Cranfield") >= 0.41


def test_the_model_finds_more_of_them(folder, model_hub):
    queries = cranfield(folder)
    use_the_model(folder)
    assert ndcg(folder, queries, "Cranfield with the model") >= 0.445


@pytest.mark.parametrize("language", XQUAD_FLOORS)
def test_search_finds_the_paragraph_that_a_question_was_written_for(folder, language):
    queries = [(question, {page}) for question, page, _ in xquad(folder, language)]
    assert ndcg(folder, queries, language) >= XQUAD_FLOORS[language]


@pytest.mark.parametrize(("language", "floor"), [("en", 0.97), ("de", XQUAD_FLOORS["de"])])
def test_the_model_helps_with_text_that_it_can_read(folder, model_hub, language, floor):
    queries = [(question, {page}) for question, page, _ in xquad(folder, language)]
    use_the_model(folder)
    assert ndcg(folder, queries, f"{language} with the model") >= floor


@pytest.mark.parametrize("language", ["ru", "zh"])
def test_the_model_does_no_harm_to_text_that_it_cannot_read(folder, model_hub, language):
    queries = [(question, {page}) for question, page, _ in xquad(folder, language)][::10]
    by_words = ndcg(folder, queries, f"a tenth of {language}")
    use_the_model(folder)
    assert ndcg(folder, queries, f"a tenth of {language} with the model") >= by_words - 0.005


@pytest.mark.parametrize("has_model", [False, True])
def test_questions_on_articles_that_were_left_out_are_not_covered(folder, request, has_model):
    questions = xquad(folder, "en", is_kept=lambda article: article % 2 == 0)
    if has_model:
        request.getfixturevalue("model_hub")
        use_the_model(folder)
    flags = {True: [], False: []}
    results = answers(folder, [question for question, _, _ in questions], "--limit", "1")
    for result, (_, page, _) in zip(results, questions, strict=True):
        flags[folder.has(page)].append(not result["covered"])
    left_out, kept = (sum(flags[key]) / len(flags[key]) for key in (False, True))
    print(f"not covered, model {has_model}: {left_out:.1%} of those left out, {kept:.1%} of others")
    assert left_out >= 0.75 and kept <= 0.05


def test_a_thousand_tokens_of_context_hold_the_answer(folder):
    questions = xquad(folder, "en")[::5]
    wiki = Wiki(folder.root)
    found = sum(
        answer in text_of(context(wiki, question, 1000)) for question, _, answer in questions
    )
    print(f"answers in context: {found} of {len(questions)}")
    assert found >= 0.9 * len(questions)


@pytest.mark.parametrize("name", REAL_WIKIS)
def test_output_stays_within_its_limit_by_a_real_tokenizer(name, tmp_path, model_hub):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    file = hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json")
    tokenizer = Tokenizer.from_file(file).compile()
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
