"""Claims: what each says and cites, the one judge, and the rows that keep its verdicts."""

PUBLIC_MODULES = """
    agreement audit check checks citations claim claim_index coverage disclaimers explanations
    figures library listing quotations rows source_sections source_sentences surroundings verdict
    verdicts wording
"""
