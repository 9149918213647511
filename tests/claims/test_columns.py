"""A figure from another cell of a quoted row is not `quoted`."""

import pytest

ROWS = [("City", "Births", "Deaths", "2019", "2020"), ("Oslo", "120", "340", "55", "66")]
ROWS.append(("Bergen", "70", "80", "33", "44"))
TABLES = {
    "md": ("Counts:\n\n| {} |\n|---|---|---|---|---|\n| {} |\n| {} |\n", " | "),
    "txt": ("Table 1\r\n{}\r\n{}\r\n{}\r\n", "\t"),
    "csv": ("{}\n{}\n{}\n", ","),
    "tsv": ("{}\n{}\n{}\n", "\t"),
}
CLAIMS = {
    "Oslo had 120 births.": "quoted",
    "Oslo had 340 births.": "cited",
    "Deaths in Oslo came to 340.": "quoted",
    "Deaths in Oslo came to 120.": "cited",
    "Oslo had 120 births and 340 deaths.": "quoted",
    "Oslo had 340 births and 120 deaths.": "cited",
    "Oslo had more than 200 births.": "cited",
    "Mortality in Oslo was 120.": "cited",
    "| Town | Deaths | Births |\n|---|---|---|\n| Oslo | 340 | 120": "quoted",
    "| Town | Deaths | Births |\n|---|---|---|\n| Oslo | 120 | 340": "cited",
}


def supports(wiki, raw, quotation, claims):
    for number, claim in enumerate(claims):
        wiki.page(f"P{number:02}", f'{claim}[^1]\n\n[^1]: [[{raw}]] "{quotation}"')
    listed = wiki.json("claims", "--limit", "0")["claims"]
    return dict(zip(claims, (each["support"] for each in listed), strict=True))


@pytest.mark.parametrize("kind", TABLES)
def test_a_claim_must_name_the_column_of_its_figure(wiki, kind):
    form, border = TABLES[kind]
    wiki.write(f"raw/counts.{kind}", form.format(*map(border.join, ROWS)))
    assert supports(wiki, f"counts.{kind}", border.join(ROWS[1]), CLAIMS) == CLAIMS


def test_years_name_columns_and_a_first_cell_its_row(wiki):
    table = "Line | 2019 | 2020\nRevenue | 550 | 660\nProfit | 33 | 44"
    wiki.write("raw/sums.txt", f"{table}\n")
    claims = {
        "In 2020, revenue was 660.": "quoted",
        "In 2020, revenue was 550.": "cited",
        "In 2020, profit was 660.": "cited",
    }
    assert supports(wiki, "sums.txt", " ".join(table.split()), claims) == claims


def test_the_only_such_figure_of_a_row_needs_no_name(wiki):
    wiki.write("raw/zoos.md", "| Zoo | Founded | Fee |\n|---|---|---|\n| Oslo | 1950 | $14 |\n")
    claims = {"Oslo opened in 1950, and charges $14.": "quoted"}
    assert supports(wiki, "zoos.md", "Oslo | 1950 | $14", claims) == claims
