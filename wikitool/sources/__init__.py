"""Operations on sources."""

PUBLIC_MODULES = """
    addresses dates downloads fetch formats gitignore inputs leaks quotes reader sameness
    sections texts units wrong_pages
"""
