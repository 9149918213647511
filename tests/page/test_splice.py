import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from wikitool.page import splice
from wikitool.page.model import parse
from wikitool.page.yaml_text import Text, is_typed, render

ENTRIES = [
    "{}: plain text",
    "{}:   'it''s'   # why",
    '{}: "河狸 🦦"',
    "{}: 0123",
    "{}: 11:45",
    "{}: no",
    "{}:",
    "{}: # nothing yet",
    "{}: [a, 'b', c]",
    "{}: [a,\n  b]",
    "{}: []",
    "{}:\n- a\n- b",
    "{}: # a list\n    - a  # first\n    # between\n    - 'b'",
    "{}:\n  - x: 1\n    y: 2",
    "{}:\n  inner: 1\n  other: [2]",
    "{}: |\n  two\n\n  lines",
    "{}: >-\n  folded\n  text",
    "{}: long\n  plain",
    "{}:\n  on the next line",
    '"{}": !!str 5',
    "{}: {{a: 1}}",
    "{}: {{{{date}}}}",
]


@st.composite
def pages(draw):
    """A page, and the text before and after each of its fields."""
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    parts = [draw(st.sampled_from(["", "\ufeff"])) + "---\n"]
    for number, entry in enumerate(draw(st.lists(st.sampled_from(ENTRIES), max_size=5))):
        parts[-1] += draw(st.sampled_from(["", "\n", "# é comment\n"]))
        parts += [entry.format(f"key{number}") + "\n", ""]
    parts.append("---" + draw(st.sampled_from(["", "\n", "\nBody", "\n\n---\nkey0: body\n"])))
    return [part.replace("\n", newline) for part in parts]


@given(
    pages(), st.integers(0, 5), st.text(), st.sampled_from(["set", "add", "remove", "remove item"])
)
def test_an_edit_changes_only_its_own_field(parts, number, value, verb):
    page, key = parse("".join(parts)), f"key{number}"
    assert not page.problem
    edited = {
        "set": lambda: splice.set_field(page, key, value),
        "add": lambda: splice.add_item(page, key, value),
        "remove": lambda: splice.remove_field(page, key),
        "remove item": lambda: splice.remove_item(page, key, "ab"[len(value) % 2]),
    }[verb]()
    at = 2 * number + 1
    before, after = (
        (parts[:at], parts[at + 1 :]) if at < len(parts) - 1 else (parts[:-1], parts[-1:])
    )
    assert edited.text.startswith("".join(before)) and edited.text.endswith("".join(after))
    assert ("\n" in edited.text.replace("\r\n", "")) == ("\r" not in page.text)
    assert verb != "set" or edited.fields[key] == value
    assert verb != "add" or value in edited.fields[key]
    assert verb != "remove" or key not in edited.fields


YAML_NOISE = st.lists(
    st.sampled_from(
        [
            *"-:?,[]{}#&*!|>'\"% \t\n\n\n\rabé\x85\u2028\ufeff",
            "a: ",
            "- ",
            "\n  ",
            "&x ",
            "*x",
            "\nb: ",
        ]
    ),
    max_size=25,
).map("".join)


@given(YAML_NOISE, st.sampled_from("ab"), st.text(max_size=5))
def test_any_frontmatter_is_refused_or_edited_without_harm(noise, key, value):
    page = parse(f"---\n{noise}\n---\nBody")
    for edit in (splice.set_field, splice.add_item, splice.remove_item) if not page.problem else ():
        try:
            edited = edit(page, key, value)
        except splice.CannotSplice:
            continue
        assert edited.body == page.body and not edited.problem


@given(st.text(), st.booleans())
def test_another_yaml_reader_sees_the_value_that_was_meant(value, flow):
    literal = render([value] if flow else value)
    loaded = yaml.safe_load(f"key: {literal}")["key"]
    assert (
        str(loaded[0] if flow else loaded).lower() == value.lower()
        if is_typed(value)
        else loaded == ([value] if flow else value)
    )


@pytest.mark.parametrize(
    "value", ["12", "-1.5", "true", "2026-01-02", "a, b", "河狸", "https://a.example/b"]
)
def test_values_that_round_trip_are_written_plain(value):
    assert render(value) == value


@pytest.mark.parametrize(
    "value",
    [
        "0123",
        "1.50",
        "no",
        "True",
        "11:45",
        "1e3",
        "null",
        "2026-13-01",
        "a: b",
        "[[A]]",
        "",
        Text("1984"),
    ],
)
def test_values_that_yaml_would_reinterpret_are_quoted(value):
    assert render(value) == f'"{value}"'


@pytest.mark.parametrize(
    ("before", "edit", "value", "after"),
    [
        ("k: 'a'  # why", splice.set_field, "it's", "k: 'it''s'  # why"),
        ('k: "2026-01-01"', splice.set_field, "2026-02-02", 'k: "2026-02-02"'),
        ('k: "text"', splice.set_field, "5", "k: 5"),
        ("k: # why\n  - a", splice.set_field, "b", "k: b # why"),
        ("k: [a]", splice.add_item, "b, c", 'k: [a, "b, c"]'),
        ("k:\n  - 'a' # x\n# next", splice.add_item, "b", "k:\n  - 'a' # x\n  - 'b'\n# next"),
        ("k: a", splice.add_item, "b", "k: [a, b]"),
        ("k: 0123", splice.add_item, "b", "k: [0123, b]"),
        ("k: [a, b, a]", splice.remove_item, "a", "k: [b]"),
        ("k:\n- a", splice.remove_item, "a", "k: []"),
        ("{j: 1}", splice.set_field, "a", "{j: 1, k: a}"),
        ("  j: 1", splice.set_field, "a", "  j: 1\n  k: a"),
    ],
)
def test_an_edit_follows_the_style_that_is_there(before, edit, value, after):
    assert edit(parse(f"---\n{before}\n---\n"), "k", value).text == f"---\n{after}\n---\n"


def test_a_field_that_another_aliases_is_not_edited():
    with pytest.raises(splice.CannotSplice):
        splice.set_field(parse("---\na: &x 1\nb: *x\n---\n"), "a", "2")


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        ("a: 1\ntitle: Otters: a guide", 3, "not allowed"),
        ("a: 1\na: 2", 3, "twice"),
        ("- a", 2, "not a mapping"),
        ("a: " + "[" * 100_000, 2, "frontmatter_levels"),
        ("a: " + "x" * 300_000, 1, "frontmatter_bytes"),
        ("a: &a [*a]", 2, "alias"),
        (
            "a0: &a0 [x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12)),
            7,
            "expand too far",
        ),
    ],
    ids=range(7),
)
def test_invalid_frontmatter_names_its_line_and_cause(header, line, cause):
    page = parse(f"---\n{header}\n---\nBody")
    assert (page.problem.line, page.body) == (line, "Body") and cause in page.problem.message


def test_aliases_cannot_nest_a_value_past_the_limit():
    inner = ["x", *(f"*a{number}" for number in range(39))]
    header = "".join(f"k{n}: &a{n} {'[' * 40}{each}{']' * 40}\n" for n, each in enumerate(inner))
    assert "nests deeper than 50 levels" in parse(f"---\n{header}---\n").problem.message
