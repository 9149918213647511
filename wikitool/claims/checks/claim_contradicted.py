"""A second reader found that the claim's source says otherwise.

It blocks only a publish that adds or changes that claim. See [the audit](audit.md).
"""

from wikitool.claims.check import Check
from wikitool.claims.checks._reader import example_with, message, readers_doubt

CHECK = Check(
    "claim-contradicted",
    "error",
    reason=__doc__,
    example=example_with("contradicted", "The census says that the north has none."),
    find=lambda case: readers_doubt(case, "contradicted"),
    message=lambda doubt: message("its source says otherwise", doubt),
    action=lambda doubt: "say what the source says, or remove the claim",
)
