"""Claims: what each says and cites, the one judge, and the rows that keep its verdicts."""

PUBLIC_MODULES = """
    agreement audit check checks citations claim claim_index contexts corrections coverage
    differences disclaimers disputes explanations figures footing grounds library likeness
    listing meaning places quotations reciting records rows source_sections source_sentences
    surroundings verdict verdicts versions wording
"""
