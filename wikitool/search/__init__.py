"""Find pages, and fit what they say into a context window."""

PUBLIC_MODULES = """
    bearing context index near_claims query question retriever rival_wording rivals search
    semantic show suggestions tokens
"""
