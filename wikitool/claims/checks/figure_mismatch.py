"""A claim gives one figure, and its quotation another that cannot be true as well.

That is another value of the same kind, or the same number with the opposite bound or sign, in
another currency or "per" another thing. A heading is compared with the quotations below it. If the
figure was worked out from the source, end the footnote with `(derived)`.
"""

from wikitool.claims.check import Check
from wikitool.claims.verdict import Doubt

NAME = "figure-mismatch"


def message(doubt: Doubt) -> str:
    said = f"the claim says {doubt.subject}, but its quotation says {doubt.rival or 'otherwise'}"
    return f'{said}; {doubt.source}, {doubt.place}: "{doubt.passage}"' if doubt.passage else said


CHECK = Check(
    NAME,
    "error",
    reason=__doc__,
    example={
        "raw/report.txt": "The zoo had revenue of 12 million.\n",
        "kb/Zoo.md": 'It took 120 million.[^1]\n\n[^1]: [[report.txt]] "revenue of 12 million"\n',
    },
    find=lambda case: case.doubted_figures(NAME),
    message=message,
    action=lambda doubt: (
        "correct the figure or quote its passage; if worked out, end the note with (derived)"
    ),
)
