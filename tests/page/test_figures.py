import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikitool.claims.agreement import Values, values_in
from wikitool.claims.figures.qualifiers import Numbers
from wikitool.claims.figures.scanner import all_figures, stated_figures
from wikitool.claims.relation import Pair, Relation


def agree(claim, source):
    figures = stated_figures(claim)
    assert figures, "the claim states no figure"
    return all(map(Values(values_in(source)).give, figures))


@pytest.mark.parametrize(
    ("claim", "figures"),
    [
        ("It cost $1.5 bn, or 40% more, on 5 March 2019.", ["$1.5 bn", "40%", "5 March 2019"]),
        ("All 12 otters ate 13 fish in 3 days.", ["13", "3 days"]),
        ("GPT-4, H100, COVID-19, Qwen2.5-72B, 3D and a Boeing 747 run Python 3.11.", []),
        ("Nach § 35a Abs. 22 Satz 14 und §§ 20, 21 bis 24 gilt TS 28.622.", []),
        ("See Table 15, p. 34, v2.0, 3.11.4, #120 and Smith et al. (2019).", []),
        ("About 300 came in mid-2019.", ["300", "2019"]),
        ("Dort hat die Stadt 350 Häuser.", ["350"]),
        ("В Москве 450 школ.", ["450"]),
        ("In March 450 came, and in the U.S. 45 left.", ["450", "45"]),
        ("It scored 85/100 at 450qps.", ["85", "450"]),
        ("代表500人，见表15。", ["500"]),
        ("It rose by 5–10% in May.", ["5", "10%"]),
        ("第35条规定了1.2万元，2019年3月5日起。", ["1.2万元", "2019年3月5日"]),
        ("准确率为85，90个样本", ["85", "90"]),
        ("В 2019 г. было 5 млн руб. по статье 15.", ["2019", "5 млн руб"]),
    ],
)
def test_names_labels_and_small_counts_are_no_figures(claim, figures):
    assert [figure.text for figure in stated_figures(claim)] == figures


@pytest.mark.parametrize("claim", ["1,200", "1.200", "1.2k", "1200", "1 200", "1'200"])
@pytest.mark.parametrize(
    "source", ["1,200", "1.200", "1.2K", "1200", "1\u202f200", "twelve hundred", "一千二百"]
)
def test_every_spelling_of_a_number_agrees_with_every_other(claim, source):
    assert agree(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("40%", "40 percent"),
        ("40 %", "vierzig Prozent"),
        ("40%", "сорок процентов"),
        ("40%", "百分之四十"),
        ("66%", "65.99%"),
        ("66,0 %", "65.99%"),
        ("66%", "an accuracy of 0.66"),
        ("65.99%", "Model | 65.99 | 12"),
        ("$5 million", "5m dollars"),
        ("$5m", "US$5,000,000"),
        ("1,2 Mio. Euro", "€1,234,567"),
        ("25.000 Euro", "fünfundzwanzigtausend Euro"),
        ("250 тыс.", "двести пятьдесят тысяч"),
        ("1.2亿", "1亿2000万"),
        ("2.125 billion", "2,125 million"),
        ("262K", "262,759 instances"),
        ("1.5 million", "one and a half million"),
        ("over 3,000", "3,200"),
        ("nearly 40%", "38%"),
        ("10 miles (16 km)", "a ten-mile walk"),
        ("23 °F", "-5 °C"),
        ("1 billion", "10⁹"),
        ("0.00001", "1e-5"),
        ("$120 million", "In millions of dollars\nRevenue | 120"),
        ("$10 million", "$5 to 10 million"),
        ("25th", "twenty-fifth"),
        ("36 100 Euro", "36\n100 Euro"),
        ("5 March 2019", "March 5th, 2019"),
        ("5. März 2019", "2019-03-05"),
        ("5 марта 2019 года", "05.03.2019"),
        ("2019年3月5日", "3/5/2019"),
        ("March 2019", "二〇一九年三月五日"),
        ("7 March 2019", "5–7 March 2019"),
        ("5 March 2019", "The 2019 fair opened on March 5."),
        ("2012", "the 2010–12 seasons"),
        ("the 1990s", "in 1994"),
        ("June 2019", "20 December 2018. The first is planned for June."),
        ("1 March 2017", "March 2, 2017. They met on Wednesday."),
        ("14:30", "2.30pm"),
        ("90 minutes", "1 hour 30 minutes"),
        ("1 hour and 30 minutes", "90 minutes"),
        ("1 h 30 min 20 s", "1 hour, 30 minutes and 20 seconds"),
        ("188 cm", "6 feet 2 inches"),
        ("6 feet 2 inches", "6 ft 2 in"),
        ("1,5 млн рублей", "1 млн 500 тыс. рублей"),
        ("5 million and 300,000", "Cells 5M 300K"),
        ("50%", "Half of them"),
        ("67%", "two-thirds"),
        ("20%", "one in five"),
        ("25 %", "ein Viertel"),
        ("25%", "на четверть"),
        ("30%", "三成"),
        ("75%", "四分之三"),
        ("250,000", "a quarter of a million"),
        ("$0.50", "50 cents"),
        ("1,2 Mio. Euro", "1.200 TEUR"),
        ("500.000 Euro", "500 T€"),
        ("50,- €", "50 Euro"),
        ("500 р.", "500 рублей"),
        ("bis zum 31.12. fällig", "31. Dezember"),
        ("1998", "in '98"),
        ("1,200人", "１，２００人"),
        ("3,000+", "3,200"),
        ("3000多人", "3200人"),
        ("3000人左右", "2900人"),
    ],
)
def test_a_figure_agrees_with_its_value_in_other_words(claim, source):
    assert agree(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("120 million", "12 million"),
        ("12 million", "12 billion"),
        ("12 million", "12.6 million"),
        ("90K", "9K"),
        ("40%", "43%"),
        ("65.99%", "66%"),
        ("40%", "40 people"),
        ("40%", "$40"),
        ("$40", "€40"),
        ("40 km", "40 miles"),
        ("5 °C", "-5 °C"),
        ("1,200", "1.2"),
        ("1.2", "1,200"),
        ("200", "1,200"),
        ("109", "10⁹"),
        ("8590", "85，90"),
        ("2,000", "in 2003"),
        ("2000", "2003"),
        ("1990", "the 1990s"),
        ("over 100", "190"),
        ("100", "an H100"),
        ("6 March 2019", "5 March 2019"),
        ("5 March 2018", "5 March 2019, and in 2018"),
        ("3 May 2019", "05.03.2019"),
        ("1 hour 45 minutes", "1 hour 30 minutes"),
        ("50%", "the first half of the year"),
        ("25%", "the third quarter"),
        ("10%", "2019成立"),
        ("3,000+", "2,900"),
        ("$50", "50,- €"),
    ],
)
def test_another_value_or_unit_does_not_agree(claim, source):
    assert not agree(claim, source)


PIECES = [
    "1",
    "20",
    "300",
    "2019",
    "0",
    *".,-–/: \n%$€e^⁹½万年月十",
    "May",
    "million",
    "m",
    "and",
    "a",
]


@given(st.lists(st.sampled_from([*PIECES, "one", "half", "x10", "٣", "über"])).map("".join))
def test_any_text_gives_its_own_figures(text):
    values = Values(values_in(text))
    assert all(text[f.start : f.end] == f.text for f in all_figures(text))
    assert all(map(values.give, stated_figures(text)))


QUALIFIERS = [" per ", "day", " kg", "over ", "before ", " BC", "Q3", " pm", "°C", "US$", "half"]
TEXTS = st.lists(st.sampled_from([*PIECES, *QUALIFIERS, " ", "5"]), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_any_two_numbers_can_be_compared_and_none_conflicts_with_itself(text, other):
    claim, same, passage = (
        Numbers(text, "en", is_claim=True),
        *(Numbers(t, "en") for t in (text, other)),
    )
    for own in claim.all:
        assert all(Pair(claim, passage).relation(own, each) in Relation for each in passage.all)
        relations = {Pair(claim, same).relation(own, each) for each in same.all}
        assert relations & {Relation.AGREES, Relation.UNCLEAR}
