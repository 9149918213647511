"""Blank out the tokens that a saved web page hides in its markup.

Nothing tells a visitor's session token from one that the site hands to everybody, and most pages
hold some. So a page is not refused for them: all are blanked, which leaves its text as it was.
"""

from collections.abc import Container

from wikitool.page.secrets import MASK, fingerprint, markup_tokens


def without_tokens(page: bytes, text: str, allowed: Container[str]) -> bytes:
    """`text` is what the page shows. A secret in that stays, for the scan to refuse."""
    markup = page.decode("latin-1")  # Tokens are ASCII, and this keeps every other byte.
    tokens = {token for token in markup_tokens(markup) if fingerprint(token) not in allowed}
    if not tokens:
        return page
    import ahocorasick

    # A script may repeat a token under a name that gives nothing away.
    finder = ahocorasick.Automaton()
    for token in tokens:
        finder.add_word(token, token)
    finder.make_automaton()
    shown = {token for _, token in finder.iter(text)}
    found = sorted((end + 1 - len(t), end + 1) for end, t in finder.iter(markup) if t not in shown)
    kept, position = [], 0
    for start, end in found:
        if start >= position:
            kept.append(page[position:start])
        position = max(position, end)
    return MASK.encode().join([*kept, page[position:]])
