"""Find the raw files that a citation means by a URL, or by a name without its extension."""

import posixpath
from collections.abc import Collection, Iterable
from contextlib import suppress

from wikitool.lazy import regex
from wikitool.page.names import fold, mentioned_names, squash, stem, undated
from wikitool.page.spellings import WORDS, Role, means
from wikitool.wiki.blobs import TooLarge
from wikitool.wiki.contents import Contents

_MEMO = "addresses"
_HEAD_BYTES = 6000
_LINES_BELOW_FRONTMATTER = 8
_FRONTMATTER = regex(r"(?s)\s*---\r?\n.*?\n---")
_LABELLED = regex(r"(?m)^[ \t>*_-]*([^\n:：*]{2,24})[*_]*[:：][*_]*(.*(?:\n[ \t]*- ['\"]?http.*)*)")
_SCHEME = regex(r"\Ahttps?://(?:www\.)?")
_AFFIXES = sorted(WORDS[Role.SUMMARY_AFFIX])
_AFFIX = regex(r"\A(?:{0})[-_ ]+|[-_. ]+(?:{0})\Z".format("|".join(_AFFIXES)))
_SLUG = regex(r"[\w/-]+")


def at_address(snapshot: Contents, address: str) -> list[str]:
    """The raw files that record this URL, or else the one that records its end: `url: otters`."""
    recorded, key = snapshot.view(_by_address), _key(address)
    if key in recorded:
        return recorded[key]
    parts = key.split("/")[1:]
    for start in range(len(parts)):
        if fits := recorded.get("/" + "/".join(parts[start:])):
            # Many books have a `chapter-5`, and the folders tell them apart.
            placed = [raw for raw in fits if not set(parts[:start]).isdisjoint(raw.split("/"))]
            return next((each for each in (fits, placed) if len(each) == 1), [])
    return []


def with_stem(snapshot: Contents, name: str) -> list[str]:
    """`otters` and `2024/otters` both fit `raw/2024/otters.pdf`. Plain text comes first."""
    folder, _, last = fold(name).rpartition("/")
    fits = [
        raw
        for raw in snapshot.view(_by_stem).get(last, ())
        if f"/{posixpath.dirname(fold(raw))}".endswith(f"/{folder}" if folder else "")
    ]
    return _plain_text_first(fits)


def in_folder(snapshot: Contents, name: str) -> list[str]:
    """The raw files in and below the one folder that a path such as `../raw/zoo/` means.

    A source root is no source, and a word without a slash, as in `source: web`, is no folder.
    """
    if "/" not in name or "." in name.rpartition("/")[2]:
        return []
    wanted = "/" + fold(posixpath.normpath(name)).rpartition("../")[2].strip("/")
    folders = snapshot.view(_folders).items()
    fits = [folder for path, folder in folders if path.endswith(wanted) or wanted.endswith(path)]
    if len(fits) != 1:
        return []
    return [raw for raw in snapshot.raw_files if raw.startswith(f"{fits[0]}/")]


def _folders(snapshot: Contents) -> dict[str, str]:
    """Each folder inside a source root, by its folded path with a slash before it."""
    found = {}
    for folder in {raw.rpartition("/")[0] for raw in snapshot.raw_files}:
        while folder and folder not in snapshot.settings.raw:
            found[f"/{fold(folder)}"] = folder
            folder = folder.rpartition("/")[0]
    return found


def named_like(snapshot: Contents, summary: str) -> list[str]:
    """The raw files named like a summary, ignoring punctuation, a date and `source-` or such."""
    if exact := with_stem(snapshot, name := fold(stem(summary))):
        return exact
    by_name = snapshot.view(_by_loose_name)
    loose = by_name.get(squash(name)) or by_name.get(squash(_AFFIX.sub("", name)), [])
    return _plain_text_first(loose)


def summary_names(raw: str) -> set[str]:
    """The squashed names of the summaries for which `named_like` could give this file."""
    names = _loose_names(raw)
    return names.union(*((affix + name, name + affix) for name in names for affix in _AFFIXES))


def _plain_text_first(raws: list[str]) -> list[str]:
    return [raw for raw in raws if raw.endswith((".md", ".txt"))] or raws


def _loose_names(raw: str) -> set[str]:
    return {squash(_stem(raw)), squash(undated(_stem(raw)))} - {""}


def _by_loose_name(snapshot: Contents) -> dict[str, list[str]]:
    return _grouped((name, raw) for raw in snapshot.raw_files for name in _loose_names(raw))


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, raw in pairs:
        found.setdefault(key, []).append(raw)
    return found


def names_for(snapshot: Contents, raw: str, sha256s: Collection[str]) -> set[str]:
    """The squashed names of the citations that could mean these versions of a raw file here."""
    known = snapshot.catalog.memos(_MEMO, sha256s)
    current = _recorded_addresses(snapshot, [raw]).get(raw, ())
    addresses = [*" ".join(known.values()).split(), *current]
    return {squash(_stem(raw))}.union(*map(names_at, addresses))


def names_at(address: str) -> set[str]:
    """The squashed names in a citation of this address."""
    if not (key := _key(address)):
        return set()
    hosts = [] if "/" in key else [squash(f"www.{key}")]
    return {*mentioned_names([key.rpartition("/")[2]]), *hosts}


def _stem(raw: str) -> str:
    return fold(posixpath.splitext(posixpath.basename(raw))[0])


def _by_stem(snapshot: Contents) -> dict[str, list[str]]:
    return _grouped((_stem(raw), raw) for raw in snapshot.raw_files)


def _key(address: str) -> str:
    return _SCHEME.sub("", fold(address)).rstrip("/")


def _by_address(snapshot: Contents) -> dict[str, list[str]]:
    addresses = _recorded_addresses(snapshot, snapshot.raw_files)
    found = _grouped((key, raw) for raw, keys in addresses.items() for key in keys)
    # A download does not hold its address, but its record does. Of versions, the newest is meant.
    sources = snapshot.sources.values()
    older = {each.supersedes.name for each in sources if each.supersedes}
    for page, each in snapshot.sources.items():
        if each.resource and older.isdisjoint((each.raw, stem(page))):
            raws = found.setdefault(_key(each.resource), [])
            raws += {each.raw}.difference(raws)
    return found


def _recorded_addresses(snapshot: Contents, raws: list[str]) -> dict[str, list[str]]:
    """The addresses at the top of each of these raw files, cached by the file's hash."""
    texts = (raw for raw in raws if raw.endswith((".md", ".txt")) and snapshot.has_bytes(raw))
    hashes = {raw: snapshot.raw_hashes[raw] for raw in texts if snapshot.is_raw(raw)}
    known = snapshot.catalog.memos(_MEMO, hashes.values())
    fresh = {}
    for raw in (raw for raw, sha256 in hashes.items() if sha256 not in known):
        with suppress(OSError, TooLarge):
            data = snapshot.read_within(raw, snapshot.settings.limits.source_bytes)
            fresh[hashes[raw]] = " ".join(_addresses_in_head(data[:_HEAD_BYTES]))
    snapshot.catalog.save_memos(_MEMO, fresh)
    known |= fresh
    return {raw: known.get(sha256, "").split() for raw, sha256 in hashes.items()}


def _addresses_in_head(head: bytes) -> list[str]:
    """Only the top of a file says where it came from. Further down, it cites others."""
    from wikitool.page.source_names import ADDRESS, address_in

    text = head.decode("utf-8-sig", "replace")
    end = header.end() if (header := _FRONTMATTER.match(text)) else 0
    top = text[:end] + "\n".join(text[end:].split("\n")[:_LINES_BELOW_FRONTMATTER])
    keys = []
    for label, value in _LABELLED.findall(top):
        if means(label.strip(), Role.ADDRESS, Role.FIELD, Role.LABEL):
            keys += [_key(address_in(address)) for address in ADDRESS.findall(value)]
        if means(label, Role.ADDRESS) and _SLUG.fullmatch(slug := value.strip(" \t\r\"'/")):
            keys.append(f"/{fold(slug)}")
    return list(dict.fromkeys(keys))
