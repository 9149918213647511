"""A page's description, a heading or a table's header says what the wiki's owner corrected.

See [corrections](conflicts.md#corrections).
"""

from collections.abc import Iterator

from wikitool.claims.checks.corrected_claim import CHECK
from wikitool.claims.corrections.descriptions import wrong_descriptions
from wikitool.lint.rule import Flaw, Rule, Scope


def check(scope: Scope) -> Iterator[Flaw]:
    field = scope.snapshot.settings.summary_field or "description"
    for each in wrong_descriptions(scope.snapshot):
        act = f'corrected to "{each.new}"' if each.new else "struck out"
        part, action = f"its `{field}`", f"run `wikitool touch PAGE --set {field}=TEXT`"
        if each.heading_line:
            part, action = "this heading", "reword it with `edit` in `wikitool apply`"
        message = f'{part} repeats "{each.old}", which the owner {act}'
        yield Flaw(each.heading_line or 1, message, action, each.text, path=each.path)


RULE = Rule(
    "corrected-description",
    "error",
    reason=__doc__,
    example={**CHECK.example, "kb/Town.md": "---\ndescription: Its zoo opened in 1950.\n---\n"},
    check_wiki=check,
)
