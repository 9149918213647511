"""How much a command prints unless it is told otherwise.

The values have a module of their own so that `--help` can show them without importing operations.
"""

SEARCH_HITS = 10
SHOW_TOKENS = 8000
CONTEXT_TOKENS = 4000
LISTED_SOURCES = 50
LISTED_SECTIONS = 100
LISTED_PAGES = 50
LISTED_CLAIMS = 50
LISTED_FINDINGS = 20
LISTED_TASKS = 5
LISTED_PUBLISHES = 30
LISTED_CONCERNS = 40
AUDIT_BATCH = 25

JUDGE_SECONDS = 300  # For one batch of `audit --judge`.
PORT = 7413  # Of `serve`.
