"""`corrected-claim` blocks, so it must catch restatements and nothing else."""

from pathlib import Path

import pytest
from harness import REAL_WIKIS, SHARED, copy_of, needs_shared

from wikitool.claims.claim import claims_in
from wikitool.claims.corrections.descriptions import wrong_on
from wikitool.claims.corrections.record import Record, as_file, path_of
from wikitool.claims.corrections.standing import Corrections, title_of
from wikitool.claims.likeness import Statement
from wikitool.page.analyser import Analyser
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.planned import with_changes

ZOO = "The zoo opened in 1950.", "The zoo opened in 1905."
NAMED = "The Harbour Zoo opened in 1950.", "The Harbour Zoo opened in 1905."
DIET = "Sea otters do not eat kelp.", "Sea otters eat kelp."
FOUNDER = "The zoo was founded by the city council.", "The zoo was founded by a brewery."
STRUCK = "The zoo keeps 12 polar bears in a heated pool.", ""
COUNT = "The bay held 120 otters in 2020.", "The bay held 210 otters in 2020."
HEDGE = "Otters cause the decline of trout.", "Otters may cause the decline of trout."
LEANING = "It weighs 45 kg.", "It weighs 30 kg."
POINTING = "This needed a heated pool.", "This did not need a heated pool."
TREND = "Otter numbers rose in the bay by 20%.", "Otter numbers rose in the bay by 30%."
HEAD = "The director is Mr Blackwood.", "The director is Mr Greenfield."
CLOSED = "The zoo is closed on Mondays.", "The zoo is open on Mondays."
TIGER = "The zoo keeps a white tiger named Snowflake.", ""
SERVICE = "The zoo company was founded in 1962.", "The zoo company was founded in 1926."
CAFE = "The zoo cafe was founded in 1962.", "The zoo cafe was founded in 1926."
HERD = "The zoo keeps 12 white tigers in a pool.", "The zoo keeps 21 white tigers in a pool."
STOCK = "The zoo had 300 animals in 2020.", "The zoo had 400 animals in 2020."


def record_of(page, title, old, new):
    return as_file(Record(page, "Test", "2026-01-01T00:00:00Z", "Wrong.", [old], new, title))


@pytest.fixture(scope="module")
def empty(new_wiki):
    return WikiHandle(new_wiki().root).snapshot()


def repeats(snapshot, correction, sentence, title, corrected_title="City Zoo"):
    records = {path_of("20260101-0"): record_of("kb/Zoo.md", corrected_title, *correction)}
    (mistake,) = Corrections(with_changes(snapshot, records)).mistakes
    return mistake.is_repeated_by(Statement(sentence, Analyser("en"), title))


def test_the_zoo_is_not_the_corrected_one_on_another_zoos_page(empty):
    assert repeats(empty, NAMED, ZOO[0], "Town", corrected_title="Zoo")
    assert not repeats(empty, NAMED, ZOO[0], "Berlin Zoo", corrected_title="Zoo")


@pytest.mark.parametrize(
    ("correction", "sentence", "title"),
    [
        (ZOO, "The zoo opened in 1950.", "Town"),
        (ZOO, "In 1950, the zoo first opened its gates.", "Town"),
        (ZOO, "The zoo's opening was in May 1950.", "Town"),
        (ZOO, "It opened in 1950.", "City Zoo"),
        (ZOO, "Opened: 1950", "Zoo"),
        (ZOO, "The City Zoo, which opened in 1950, has 300 animals.", "Town"),
        (NAMED, "Its zoo opened in 1950.", "Town"),
        (HEAD, "Mr Blackwood is the director of the zoo.", "Town"),
        (CLOSED, "On Mondays the zoo is closed.", "Town"),
        (DIET, "Sea otters never eat kelp.", "Kelp"),
        (FOUNDER, "The city council founded the zoo.", "Town"),
        (STRUCK, "Twelve polar bears, 12 in all, are kept in the zoo's heated pool.", "Town"),
        (COUNT, "In 2020 the bay held 120 otters.", "Town"),
        (HEDGE, "The decline of trout is caused by otters.", "Town"),
        (LEANING, "The City Zoo weighs 45 kilograms.", "Town"),
        (TIGER, "The zoo houses a white tiger named Snowflake.", "Town"),
        (TIGER, "The zoo keeps a white tiger called Snowflake.", "Town"),
    ],
)
def test_a_restatement_is_caught(empty, correction, sentence, title):
    assert repeats(empty, correction, sentence, title)


@pytest.mark.parametrize(
    ("correction", "sentence", "title"),
    [
        (ZOO, "The zoo opened in 1905.", "Town"),
        (ZOO, "The museum opened in 1950.", "Town"),
        (ZOO, "The museum opened in 1950.", "City Zoo"),
        (ZOO, "The aquarium opened in 1950.", "Zoo"),
        (ZOO, "The zoo's aquarium opened in 1950.", "Town"),
        (ZOO, "The zoo cafe opened in 1950.", "Town"),
        (ZOO, "The zoo opened an aquarium in 1950.", "Town"),
        (ZOO, "The Hamburg Zoo opened in 1950.", "Town"),
        (ZOO, "Hamburg Zoo opened in 1950.", "Town"),
        (ZOO, "The zoo opened in 1950.", "Hamburg Zoo"),
        (ZOO, "It opened in 1950.", "Museum"),
        (ZOO, "The zoo bought an elephant in 1950.", "City Zoo"),
        (ZOO, "The zoo opened in 1905, and not in 1950.", "Town"),
        (ZOO, "The zoo did not open in 1950.", "Town"),
        (ZOO, "The zoo opened its reptile house in 1950.", "Town"),
        (ZOO, "In 1950 a road to the zoo opened.", "Town"),
        (ZOO, "The zoo opened before 1950.", "Town"),
        (NAMED, "The harbour opened in 1950.", "Town"),
        (NAMED, "The zoo opened in 1950.", "Hamburg Zoo"),
        (CLOSED, "The zoo cafe is closed on Mondays.", "Town"),
        (CLOSED, "The zoo was closed on Mondays until 1990.", "Town"),
        (HEAD, "The deputy director is Mr Blackwood.", "Town"),
        (HEAD, "The director of the museum is Mr Blackwood.", "Town"),
        (HEAD, "Mr Blackwood wrote to the director.", "Town"),
        (DIET, "Sea otters eat kelp.", "Kelp"),
        (DIET, "River otters do not eat kelp.", "Kelp"),
        (FOUNDER, "The city council founded the library.", "Town"),
        (FOUNDER, "A brewery founded the zoo, and the city council bought it.", "Town"),
        (STRUCK, "The zoo keeps penguins.", "City Zoo"),
        (COUNT, "The bay held 120 otters in 2021.", "Town"),
        (COUNT, "The bay held 120 seals in 2020.", "Town"),
        (HEDGE, "Otters might cause the decline of trout.", "Town"),
        (LEANING, "It weighs 45 kg.", "Beaver"),
        (POINTING, "The farm needed a heated pool.", "Farm"),
        (TREND, "Otter numbers fell in the bay by 20%.", "Town"),
        (TIGER, "The zoo keeps a white rhino named Snowflake.", "City Zoo"),
        (TIGER, "The zoo keeps a white tiger named Blizzard.", "City Zoo"),
        (HERD, "The zoo keeps 12 white rhinos in a pool.", "City Zoo"),
    ],
)
def test_a_claim_on_something_else_is_not(empty, correction, sentence, title):
    assert not repeats(empty, correction, sentence, title)


def table(header, row):
    return f"| {header} |\n|{'---|' * (header.count('|') + 1)}\n| {row} |"


@pytest.mark.parametrize(
    ("correction", "title", "body", "is_caught"),
    [
        (SERVICE, "City Zoo", table("Fact | Value", "Founded | 1962"), True),
        (SERVICE, "City Zoo", table("Fact | Value", "**Year founded** | 1962"), True),
        (SERVICE, "City Zoo", table("Founded | Keepers", "1962 | 12"), True),
        (SERVICE, "City Zoo", table("Founded | 1962", "Keepers | 12"), True),
        (ZOO, "Town", table("Name | Opened | Keepers", "[[City Zoo]] | 1950 | 12"), True),
        (ZOO, "Town", table("Opened | Name", "1950 | City Zoo"), True),
        (STOCK, "City Zoo", table("Year | Animals", "2020 | 300"), True),
        (ZOO, "Town", "## The zoo opened in 1950", True),
        (ZOO, "City Zoo", "Opened in **1950**\n---", True),
        (ZOO, "Town", "<div hidden>\nThe zoo opened in 1950.\n</div>", True),
        (SERVICE, "Museum", table("Fact | Value", "Founded | 1962"), False),
        (CAFE, "City Zoo", table("Fact | Value", "Founded | 1962"), False),
        (ZOO, "City Zoo", table("Name | Opened", "Aquarium | 1950"), False),
        (ZOO, "Town", table("Name | Opened", "Hamburg Zoo | 1950"), False),
        (ZOO, "Town", table("Name | Opened", "Zoo cafe | 1950"), False),
        (ZOO, "Town", table("Name | Opened | Rebuilt", "City Zoo | 1905 | 1950"), False),
        (STOCK, "City Zoo", table("Year | Animals", "2021 | 300"), False),
        (ZOO, "City Zoo", "## 1950", False),
        (ZOO, "City Zoo", "## The aquarium opened in 1950", False),
        (ZOO, "City Zoo", "## Did the zoo open in 1950?", False),
        (ZOO, "City Zoo", "```\n## The zoo opened in 1950\n```", False),
    ],
)
def test_tables_and_headings_are_read_too(empty, correction, title, body, is_caught):
    path, record = f"kb/{title}.md", record_of("kb/Zoo.md", "City Zoo", *correction)
    state = with_changes(empty, {path_of("20260101-0"): record, path: f"{body}\n".encode()})
    claims = [each for _, each, _ in Corrections(state).rulings([path]) if each.repeating]
    assert bool(claims or list(wrong_on(state, [path]))) == is_caught


def planted(which, name):
    lines = (Path(__file__).parent / "planted_corrections.txt").read_text("utf-8").splitlines()
    rows = [line.split("|")[1:] for line in lines if line.startswith(f"{which}|{name}/")]
    return [(path.partition("/")[2], int(ordinal), *rest) for path, ordinal, *rest in rows]


def measured(which, name, root):
    """Whether each restatement is caught, and the wiki's own claims that are."""
    language = {"steuerrecht-de": "de", "wang-zh": "zh"}.get(name, "en")
    wiki = copy_of(SHARED / "data" / "wikis" / name, root)
    wiki.write("wikitool.toml", f'language = "{language}"\n')
    snapshot, caught, records, corrected = WikiHandle(wiki.root).snapshot(), {}, {}, set()
    rows = planted(which, name)
    for number, (path, ordinal, wrong, right, _, _) in enumerate(rows):
        page = snapshot.page(path)
        claim = claims_in(page)[ordinal]
        old = claim.text if wrong in claim.text else claim.shown_words
        assert wrong == "*" or wrong in old, old
        new = "" if wrong == "*" else old.replace(wrong, right, 1)
        records[path_of(f"20260101-{number}")] = record_of(path, title_of(path, page), old, new)
        corrected.add((path, ordinal))
    corrections = Corrections(with_changes(snapshot, records))
    for record, (path, *_, where, restatement) in zip(records, rows, strict=True):
        path = path if where == "same" else f"{path.partition('/')[0]}/Notes.md"
        title = title_of(path, snapshot.page(path)) if where == "same" else "Notes"
        page = f'---\ntitle: "{title}"\n---\n{restatement}\n'.encode()
        state = with_changes(snapshot, {record: records[record], path: page})
        caught[restatement] = any(r.repeating for _, r, _ in Corrections(state).rulings([path]))
    others = [
        (path, claims_in(snapshot.page(path))[ordinal].shown_words, word.old)
        for path, rulings, _ in corrections.rulings(snapshot.roles.pages)
        for ordinal, word in rulings.repeating.items()
        if (path, ordinal) not in corrected
    ]
    headings = wrong_on(with_changes(snapshot, records), list(snapshot.roles.pages))
    return caught, others + [(e.path, e.text, e.old) for e in headings if e.heading_line]


@pytest.mark.long
@needs_shared
@pytest.mark.parametrize(("which", "copies"), [("tuning", 23), ("held-out", 20)])
def test_planted_corrections_in_real_wikis(tmp_path, which, copies):
    """`copies` of the wikis' own claims and headings do say a mistake (model-labelled)."""
    results = [measured(which, name, tmp_path / name) for name in REAL_WIKIS]
    caught = [each for own, _ in results for each in own.values()]
    others = [each for _, own in results for each in own]
    print(f"\n{which}: {sum(caught)} of {len(caught)} caught", *others, sep="\n")
    assert len(caught) == 30 and sum(caught) >= 24
    assert len(others) <= copies
