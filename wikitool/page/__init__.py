"""Parse and splice pages. Nothing here touches a file."""

PUBLIC_MODULES = """
    analyser anchors blocks body canvas claim_spans continuation css decoding disputes echoes
    excerpts fields footnotes formulas frontmatter hidden_elements limits links
    mask model names new_page note_citations outline paragraphs portability questions
    queue_entries quoted record repair secrets sections sentences sketch source_names spellings
    splice stop_words tags targets tokens yaml_text yaml_tree
"""
