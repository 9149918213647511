"""The fields that can still be read when a page's frontmatter is invalid as a whole."""

from collections import Counter

from wikitool.lazy import regex
from wikitool.page.fields import Value
from wikitool.page.limits import Limits
from wikitool.page.yaml_tree import BadYaml, read_yaml

# A key at the margin, with the lines that continue its value.
_ENTRY = regex(r"(?m)^([\w][\w .-]*):(?=\s)(.*\n(?:(?:[ \t-].*|\r?)\n)*)")
_WIKILINK = regex(r"\[\[[^\[\]\n]+\]\]")


def loose_fields(header: str, limits: Limits) -> dict[str, Value]:
    """Each entry is read alone. A key that stands twice has no one value, and is left out."""
    if len(header) > limits.frontmatter_bytes:
        return {}
    entries = list(_ENTRY.finditer(header))
    uses = Counter(entry[1] for entry in entries)
    found: dict[str, Value] = {}
    for entry in (entry for entry in entries if uses[entry[1]] == 1):
        try:
            tree = read_yaml(entry[0], limits.frontmatter_levels)
        except BadYaml:
            if not _WIKILINK.sub("", entry[2]).strip(", \t\r\n"):  # related: [[a]], [[b]]
                found[entry[1]] = list(_WIKILINK.findall(entry[2]))
        else:
            found |= tree.value if tree and isinstance(tree.value, dict) else {}
    return found
