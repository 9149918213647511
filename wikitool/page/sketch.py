"""A small fingerprint of a text, from which its overlap with another can be estimated.

It is a MinHash of the text's word triples, of which one byte a hash is kept. Two texts agree in
about as large a share of their bytes as of their triples.
"""

import struct

HASHES = 96
_SEED = 1
_FEWEST_WORDS = 27
_LONGEST_MEAN_WORD = 24
_SEPARATORS = bytes.maketrans(b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", b" " * 32)


def sketch(body: str) -> bytes:
    """The sketch of a text. It is empty if the text is too short to call a duplicate."""
    from rensa import RMinHash

    data = body.encode(errors="replace").lower().translate(_SEPARATORS)
    words = data.split()
    if len(data) > _LONGEST_MEAN_WORD * len(words):  # As in Chinese: characters stand in for words.
        words = [character.encode() for character in body if character.isalnum()]
    if len(words) < _FEWEST_WORDS:
        return b""
    minhash = RMinHash(HASHES, _SEED)
    minhash.update(map(b" ".join, zip(words, words[1:], words[2:], strict=False)))
    return struct.pack(f"<{HASHES}I", *minhash.digest())[::4]


def overlap(first: bytes, second: bytes) -> float:
    """Estimate from their sketches how many of their triples two texts share."""
    return (int.from_bytes(first) ^ int.from_bytes(second)).to_bytes(HASHES).count(0) / HASHES


def bands(own: bytes) -> list[int]:
    """Eight 3-byte pieces of a sketch, tagged by position. Similar texts likely share one."""
    return [at << 24 | int.from_bytes(own[at : at + 3]) for at in range(0, 24, 3)]
