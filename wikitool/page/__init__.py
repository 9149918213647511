"""Text in, text out: nothing here touches a file."""

PUBLIC_MODULES = """
    analyser anchors blocks body canvas claim_spans continuation decoding echoes excerpts fields
    footnotes frontmatter limits links mask model names new_page note_citations outline
    paragraphs portability quoted record repair secrets sections sentences sketch source_names
    spellings splice tags targets tokens yaml_text yaml_tree
"""
