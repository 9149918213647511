"""A small fingerprint of a text, from which its overlap with another can be estimated.

It is a bottom-k MinHash: the smallest hashes of the text's word triples.
"""

from array import array
from bisect import bisect_right
from zlib import crc32

SIZE = 48
_FEWEST_TRIPLES = 25
_SEPARATORS = bytes.maketrans(b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", b" " * 32)


def sketch(body: str) -> bytes:
    """Empty for a text too short to call a duplicate."""
    data = body.encode(errors="replace").lower().translate(_SEPARATORS)
    words = data.split()
    if len(data) > 24 * len(words):  # No spaces between words, as in Chinese.
        words = [character.encode(errors="replace") for character in body if character.isalnum()]
    codes = list(map(crc32, words))
    # Unlike that of a string, the hash of a tuple of integers is the same in every process.
    hashes = set(map(hash, zip(codes, codes[1:], codes[2:], strict=False)))
    if len(hashes) < _FEWEST_TRIPLES:
        return b""
    return array("q", sorted(hashes)[:SIZE]).tobytes()


def overlap(first: bytes, second: bytes) -> float:
    """Estimate the share of word triples that two texts have in common."""
    if first == second:
        return 1.0
    one, other = array("q", first), array("q", second)
    shared = set(one).intersection(other)
    if 2 * len(shared) < len(one):
        return len(shared) / (len(one) + len(other) - len(shared))
    # Only up to the smaller of the two largest hashes do both sketches tell the whole truth.
    horizon = min(one[-1], other[-1])
    return len(shared) / (bisect_right(one, horizon) + bisect_right(other, horizon) - len(shared))
