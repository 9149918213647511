"""A wiki on disk: its settings, catalog, resolver and write path."""

PUBLIC_MODULES = """
    announcements attributes backlinks blobs bug_reports catalog daily_logs diffs git_tree handle
    journal link_text lookup markdown_links obsidian other_files parallel plan planned raw_names
    reach resolver roles settings snapshot source_records state tables tree work_tree
"""
