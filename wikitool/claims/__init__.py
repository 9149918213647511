"""Claims: what each says and cites, the one judge, and the rows that keep its verdicts."""

PUBLIC_MODULES = """
    agreement audit check checks citations claim claim_index contexts contradiction corrections
    coverage differences disputes explanations figures footing library likeness listing
    meaning occurrences places quotations records retarget rows source_sections
    source_sentences verdict verdicts versions wording
"""
