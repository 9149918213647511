"""Which rewordings change what a sentence says."""

import pytest

from wikitool.claims.claim import claims_in
from wikitool.claims.meaning import differences, is_negated
from wikitool.page.model import parse


@pytest.mark.parametrize(
    ("old", "new", "kind", "lost", "gained"),
    [
        ("Feeding is not allowed.", "Feeding is allowed.", "negation", ["not"], []),
        ("It can swim and dive.", "It can swim and doesn't dive.", "negation", [], ["doesn't"]),
        ("The drug is safe.", "The drug is unsafe.", "negation", [], ["unsafe"]),
        ("Es gibt eine Frist.", "Es gibt keine Frist.", "negation", [], ["keine"]),
        ("Das ist zulässig.", "Das ist unzulässig.", "negation", [], ["unzulässig"]),
        ("该药物有效。", "该药物无效。", "negation", [], ["无"]),
        ("Это работает.", "Это не работает.", "negation", [], ["не"]),
        ("Prices rose last year.", "Prices fell last year.", "opposite", ["rose"], ["fell"]),
        ("Füttern ist erlaubt.", "Füttern ist verboten.", "opposite", ["erlaubt"], ["verboten"]),
        ("It may cause harm.", "It causes harm.", "hedge", ["may"], []),
        ("It is free if you ask.", "It is free.", "hedge", ["if"], []),
        ("Das gilt in der Regel.", "Das gilt.", "hedge", ["in der Regel"], []),
        ("它可能导致失败。", "它导致失败。", "hedge", ["可能"], []),
        ("Up to 40 came.", "At least 40 came.", "bound", ["Up to"], ["At least"]),
        ("Many otters dive.", "All otters dive.", "bound", ["Many"], ["All"]),
        ("It ended before 1990.", "It ended in 1990.", "bound", ["before"], []),
        ("Es sind 40 Tage.", "Es sind höchstens 40 Tage.", "bound", [], ["höchstens"]),
        ("有超过40人。", "有不超过40人。", "bound", ["超过"], ["不超过"]),
        ("It lies in Berlin.", "It lies in Paris.", "name", ["Berlin"], ["Paris"]),
        ("Ann wrote it.", "Bob wrote it.", "name", ["Ann"], ["Bob"]),
        ("Ann sued Bob.", "Bob sued Ann.", "name", ["Ann", "Bob"], ["Bob", "Ann"]),
        ("Der Sitz ist in Bonn.", "Der Sitz ist in Köln.", "name", ["Bonn"], ["Köln"]),
        ("总部位于北京。", "总部位于上海。", "name", ["北京"], ["上海"]),
    ],
)
def test_a_word_that_turns_the_meaning_is_named(old, new, kind, lost, gained):
    assert differences(old, new) == [(kind, lost, gained)]
    assert differences(new, old) == [(kind, gained, lost)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It is not open.", "It isn't open."),
        ("Prices rose.", "Prices increased."),
        ("It lies in the United States.", "It lies in the US."),
        ("It is not safe.", "It is unsafe."),
        ("Over 100 came.", "More than 100 came."),
        ("It might rain.", "Perhaps it rains."),
        ("It swims and dives.", "It not only swims but dives."),
        ("The zoo lies in Berlin.", "Berlin is where the zoo lies."),
        ("The zoo is big.", "This zoo is large."),
        ("Die Frist ist kurz.", "Die Dauer ist kurz."),
        ("效果很好。", "效果非常好。"),
        ("", ""),
    ],
)
def test_other_words_for_the_same_are_no_difference(old, new):
    assert differences(old, new) == []


def test_only_a_denial_is_a_negation():
    assert all(map(is_negated, ["No otter came.", "Er kam nie.", "他没有来。"]))
    assert not any(
        map(is_negated, ["It is No. 5.", "No more than 5 came.", "未来的无线网络不断发展。"])
    )


def test_a_claim_shows_its_links_and_code_as_a_reader_sees_them():
    (claim,) = claims_in(parse("In [[Berlin]], [[Otter|otters]] run `dive`.[^1]"))
    assert claim.shown_words == "In Berlin, otters run dive."
