"""A second reader found nothing in the claim's source that bears it out.

A new quotation or source earns the claim another reading. See [the audit](audit.md).
"""

from wikitool.claims.check import Check
from wikitool.claims.checks._reader import example_with, message, readers_doubt

CHECK = Check(
    "claim-unsupported",
    "warning",
    reason=__doc__,
    example=example_with("unsupported", "The census says nothing of the kind."),
    find=lambda case: readers_doubt(case, "unsupported"),
    message=lambda doubt: message("its source does not bear it out", doubt),
    action=lambda doubt: "quote the passage that does, or reword or remove the claim",
    is_of_absence=lambda doubt: True,
)
