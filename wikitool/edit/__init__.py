"""Change pages. Every operation plans on a `Plan`, so that any of them can join a batch."""

PUBLIC_MODULES = """
    batch batch_file corrections create fields ingest merge move outcome remove setup undo
"""
