"""Turn a text into a vector, with an ONNX model."""

from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wikitool.lazy import regex
from wikitool.page.analyser import is_unspaced
from wikitool.page.names import VOWEL_SIGNS
from wikitool.search.semantic import files
from wikitool.search.semantic.files import ModelFiles

Vector = NDArray[np.float32]

_MOST_TOKENS = 384  # The longest passage, in English. A model's time grows faster than its input.
_MOST_CHARACTERS = 4000
_CHARACTERS_TRIED = 400
_WORDS = regex(rf"(?:[^\W\d_]|[{VOWEL_SIGNS}])+")
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
# An English model takes a token for every four letters of English and every three of German. It
# spells Russian out letter by letter, and has no token at all for most of Chinese.
_MOST_TOKENS_A_LETTER = 0.7
_MOST_UNKNOWN_SHARE = 0.2


class Model:
    """A sentence-embedding model. Threads may share it."""

    def __init__(self, name: str, found: ModelFiles, threads: int) -> None:
        self.identity = found.identity
        self._name = name
        try:
            self._load(found, threads)
        except Exception as error:  # Both libraries raise classes of their own, or the bare one.
            raise files.unusable(name, files.first_line(error)) from None
        self.dimensions = len(self._vector("", "text"))

    def of_query(self, text: str) -> Vector | None:
        """A vector of length 1; or None for text that the model cannot read."""
        return self._vector(self._query_prompt, text) if self._can_read(text) else None

    def of_passage(self, text: str) -> Vector | None:
        return self._vector(self._passage_prompt, text) if self._can_read(text) else None

    def _load(self, found: ModelFiles, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # Its errors are raised too.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            found.network, options, providers=["CPUExecutionProvider"]
        )
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

        tokenizer = Tokenizer.from_file(str(found.folder / files.TOKENIZER))
        tokenizer.padding = None
        self._most_tokens = _most_tokens(found, tokenizer)
        tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._unknown = set(map(self._tokenizer.token_to_id, _UNKNOWN_TOKENS))

        self._pooling = found.settings(files.POOLING)
        prompts = found.settings(files.PROMPTS).get("prompts") or {}
        self._query_prompt = str(prompts.get("query", ""))
        self._passage_prompt = str(prompts.get("document") or prompts.get("passage", ""))

    def _can_read(self, text: str) -> bool:
        """Whether the model knows this text's script. If not, its vector would only add noise."""
        words = _WORDS.findall(text[:_CHARACTERS_TRIED])
        tokens = self._tokenizer.encode(" ".join(words), add_special_tokens=False).ids
        # An English model drops vowel signs, which would make its tokens for Hindi seem few.
        known = [token for token in tokens if token not in self._unknown]
        kept = _WORDS.findall(self._tokenizer.decode(known))
        letters = min(_letters_in(words), _letters_in(kept))
        unknown = sum(map(self._unknown.__contains__, tokens))
        is_spelt_out = len(tokens) > _MOST_TOKENS_A_LETTER * letters
        return bool(tokens) and not is_spelt_out and unknown <= _MOST_UNKNOWN_SHARE * len(tokens)

    def _vector(self, prompt: str, text: str) -> Vector:
        """A text that is longer than the model takes gets the mean of its parts' vectors."""
        parts = self._parts(prompt, text[:_MOST_CHARACTERS])
        return _of_length_one(np.sum([len(ids) * self._run(ids) for ids in parts], axis=0))

    def _parts(self, prompt: str, text: str) -> list[list[int]]:
        """The text's tokens. It is halved, at a space if it has one, until each part fits."""
        ids = list(self._tokenizer.encode(prompt + text).ids)
        if len(ids) <= self._most_tokens or len(text) < 2:
            return [ids[: self._most_tokens]] if ids else []
        space = text.rfind(" ", len(text) // 4, len(text) // 2 + 1)
        middle = space if space > 0 else len(text) // 2
        return self._parts(prompt, text[:middle]) + self._parts(prompt, text[middle:].lstrip())

    def _run(self, tokens: list[int]) -> Vector:
        """Embed one text. In an 8-bit model, batching it with others would change its vector."""
        ids = np.array([tokens])
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size)[None],
        }
        try:
            inputs = {
                each.name: known[each.name].astype("int32" if "int32" in each.type else "int64")
                for each in self._session.get_inputs()
                if each.name in known
            }
            output = self._session.run([self._output], inputs)[0][0]
        except Exception as error:
            raise files.unusable(self._name, files.first_line(error)) from None
        if output.ndim == 2:  # A vector for each token.
            output = self._pooled(output)
        if output.ndim != 1 or not np.isfinite(output).all():
            raise files.unusable(self._name, "what it gives for a text is not a vector")
        return _of_length_one(output)

    def _pooled(self, vectors: Vector) -> Vector:
        mode = self._pooling.get("pooling_mode")
        pooled: Vector = vectors.mean(axis=0)
        if mode == "cls" or self._pooling.get("pooling_mode_cls_token"):
            pooled = vectors[0]
        elif mode == "lasttoken" or self._pooling.get("pooling_mode_lasttoken"):
            pooled = vectors[-1]
        return pooled


def _letters_in(words: list[str]) -> int:
    """A character of Chinese says as much as several letters, and counts as two."""
    return sum(len(word) * (2 if is_unspaced(word) else 1) for word in words)


def _most_tokens(found: ModelFiles, tokenizer: Tokenizer) -> int:
    """How many tokens the model takes at once. It was not trained on longer texts."""
    trained = found.settings(files.SENTENCES).get("max_seq_length")
    stated = [
        trained or (tokenizer.truncation and tokenizer.truncation.max_length),
        found.settings(files.TOKENIZER_CONFIG).get("model_max_length"),
        # Some models keep two positions for themselves.
        found.settings(files.CONFIG).get("max_position_embeddings", 512) - 2,
    ]
    return int(min([_MOST_TOKENS, *filter(None, stated)]))


def _of_length_one(vector: Vector) -> Vector:
    vector = vector.astype(np.float32)
    return vector / np.float32(np.linalg.norm(vector) or 1)


@lru_cache(maxsize=1)
def load_model(name: str, found: ModelFiles, threads: int) -> Model:
    """Cached, so that a server loads the model once. 0 threads means one for each core."""
    return Model(name, found, threads)
