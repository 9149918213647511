"""A small fingerprint of a text, from which its overlap with another can be estimated.

It is a one-permutation MinHash. The hashes of the text's word triples fall into bins, and each bin
keeps one byte of its smallest. Two texts agree in about as many bins as they share triples.
"""

from zlib import crc32

BINS = 96
_FEWEST_TRIPLES = 25
_SEPARATORS = bytes.maketrans(b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", b" " * 32)


def sketch(body: str) -> bytes:
    """Empty for a text too short to call a duplicate."""
    data = body.encode(errors="replace").lower().translate(_SEPARATORS)
    words = data.split()
    is_unspaced = len(data) > 24 * len(words)  # As in Chinese: characters stand in for words.
    codes = list(map(ord, filter(str.isalnum, body)) if is_unspaced else map(crc32, words))
    if len(codes) < _FEWEST_TRIPLES + 2:
        return b""
    # Unlike that of a string, the hash of a tuple of integers is the same in every process.
    hashes = map(hash, zip(codes, codes[1:], codes[2:], strict=False))
    smallest: list[int | None] = [None] * BINS
    for each in hashes:
        number = each % BINS
        known = smallest[number]
        if known is None or each < known:
            smallest[number] = each
    kept = [
        _borrowed(smallest, n) if each is None else each >> 16 for n, each in enumerate(smallest)
    ]
    return bytes([each & 255 for each in kept])


def overlap(first: int, second: int) -> float:
    """Estimate the share of triples in common, from two sketches read as numbers."""
    return (first ^ second).to_bytes(BINS).count(0) / BINS


def _borrowed(smallest: list[int | None], number: int) -> int:
    """An empty bin borrows from the next full one, in a way that two texts do alike."""
    step = 1
    while (value := smallest[(number + step) % BINS]) is None:
        step += 1
    return (value >> 16) + step
