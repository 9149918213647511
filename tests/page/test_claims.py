import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikitool.claims.claim import UP_TO_A_DIGIT, claims_in
from wikitool.page.model import parse

PAGE = """---
title: In the frontmatter.
---
# A heading

Dr. Lee counted 1.5 bn. otters.[^1] They **swim.** Do they
dive? ([[Census]]) They do.

```
Some code.
```

- An item. It goes
  on.
- [[Only a link]]
- See also: [[One]], [two](two.md)

| River | Otters |
|---|--:|
| Tay | 40 [^1] |

> [!note] A title
> A remark.

[^1]: A footnote.
"""


def texts(body):
    return [claim.text for claim in claims_in(parse(body))]


def test_a_claim_is_a_sentence_an_item_or_a_row():
    assert [(claim.line, claim.text) for claim in claims_in(parse(PAGE))] == [
        (6, "Dr. Lee counted 1.5 bn. otters."),
        (6, "They **swim.**"),
        (6, "Do they dive? ([[Census]])"),
        (7, "They do."),
        (13, "An item. It goes on."),
        (20, "Tay | 40"),
        (23, "A remark."),
    ]


def test_line_ends_change_no_claim():
    described = [
        [(claim.id, claim.line, claim.text) for claim in claims_in(parse(text))]
        for text in (PAGE, PAGE.replace("\n", "\r\n"))
    ]
    assert described[0] == described[1]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Am 5. März galt Abs. 2 z. B. für 1,2 Mio. Euro.", "Es war 2019.", "Der 3. Teil kam."],
        ["В 2019 г. было 5 млн. руб. долга.", "Так писал А. С. Пушкин."],
        ["收入为1.2万。", "他说：“好。”", "然后走了！"],
        ['He said "Go. Now."', "J. R. Smith left."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert texts(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("Lee counted\n  1,200\n  [[Otter]]s.[^7]", True),
        ("# Moved\n\n- Lee **counted** 1.2k [Otter](../Otter.md)s", True),
        ("> Lee counted\n> 1200 [[Otter]]s.^[A note.]", True),
        ("Lee counted 1,300 [[Otter]]s.", False),
        ("Lee counted 1,200 [[Beaver]]s.", False),
        ("Lee never counted 1,200 [[Otter]]s.", False),
    ],
)
def test_an_id_follows_the_words_links_and_figures(other, is_same):
    (one,), (two,) = (
        claims_in(parse(text)) for text in ("Lee counted 1,200 [[Otter]]s.[^1]", other)
    )
    assert (one.id == two.id) == is_same


def test_names_code_and_addresses_hold_no_figures():
    body = "[[Tax 2019]], `x = 50`, https://a.org/77, [Lee 2020](l.md) [31] and [40% more](m.md)."
    assert [figure.text for figure in claims_in(parse(body))[0].figures] == ["40%"]


PIECES = [
    *'\n .|>-"[]^()`\r',
    "Word",
    "12%",
    "[^1]",
    "\n[^1]: ",
    "[[S]]",
    "^[",
    "\n# ",
    "---",
    "<q>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_page_gives_claims_in_order_with_true_lines(text):
    page, position = parse(text), 0
    for claim in claims_in(page):
        assert position <= claim.start < claim.end <= len(text)
        assert claim.line == page.line_at(claim.start) and len(claim.id) == 11
        assert UP_TO_A_DIGIT.match(page.prose) or not claim.figures
        assert all(each in page.citations or each.form == "link" for each in claim.citations)
        position = claim.end


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Deaths:\n- 12 in 2020\n", 2),
        ("Deaths:\r\n\r\n1. 12 in 2020\r\n", 2),
        ("**Deaths in the north:**\n\n- 12\n", 2),
        ("Deaths:\n\n| Year | Count |\n|---|---|\n| 2020 | 12 |\n", 2),
        ("- **Deaths:**\n\n  - 12\n", 2),
        ("Example:\n\n```\n12\n```\n", 1),
        ("**Type:**\n\n**Deaths in all:** 12\n", 1),
        ("- **Type:**\n- **Deaths:** 12\n", 1),
        ("**Type:**\n\n## Deaths\n\n- 12\n", 1),
    ],
)
def test_a_label_is_a_claim_only_if_a_value_follows(text, count):
    assert len(claims_in(parse(text))) == count
