"""Find the files of the model that `[search] model` names. Only `download` uses the network."""

import json
import logging
import os
import re
import sys
import zlib
from collections.abc import Collection
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from wikitool.errors import WikiError
from wikitool.lazy import regex
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.state import replace_file

_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
_HUB_NAME = regex(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# The 8-bit files first: they rank as well as the full one, at a quarter of its size.
_NETWORKS = ("model_quantized.onnx", "model_int8.onnx", "model_quint8_avx2.onnx", "model.onnx")
TOKENIZER, CONFIG = "tokenizer.json", "config.json"
POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
SENTENCES, TOKENIZER_CONFIG = "sentence_bert_config.json", "tokenizer_config.json"
_DESCRIPTIONS = (TOKENIZER, CONFIG, POOLING, PROMPTS, SENTENCES, TOKENIZER_CONFIG)
_METHOD = 2  # Raise it when a text gets another vector from the same model.
_SAMPLE_BYTES = 2**20
_NAME_ANOTHER = "name a sentence-embedding model in ONNX form, such as Xenova/all-MiniLM-L6-v2"


class ModelFiles(NamedTuple):
    folder: Path
    network: Path
    identity: str  # Differs for another model, and not for a copy of this one.

    def settings(self, name: str) -> dict[str, Any]:
        """Read one of the model's JSON files, all of which are optional."""
        file = self.folder / name
        return dict(json.loads(file.read_bytes())) if file.is_file() else {}


def local_model(wiki: WikiHandle) -> ModelFiles | None:
    """The model's files on this machine, or None if `download` has yet to fetch them."""
    if not all(map(find_spec, _LIBRARIES)):
        hint = 'install them from wikitool\'s folder: pip install ".[semantic]"'
        raise WikiError("missing-extra", "the libraries that run a model are missing", hint)
    name = wiki.settings.search_model
    folder = wiki.root / os.path.expanduser(name)
    if os.path.isdir(folder):
        return _files_in(folder, name)
    if not _HUB_NAME.fullmatch(name):
        message = f"[search] model {name!r} is neither a folder nor a hub's OWNER/NAME"
        raise WikiError("no-model", message, _NAME_ANOTHER)
    with suppress(OSError, WikiError):
        return _files_in(Path(os.fsdecode(_folder_record(wiki).read_bytes())), name)
    return None


def download(wiki: WikiHandle) -> ModelFiles:
    """Download the model into the hub client's cache, which all wikis share."""
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # Such as its advice to log in.
    if not sys.stderr.isatty():
        disable_progress_bars()
    name = wiki.settings.search_model
    try:
        network = _network_among(hub.list_repo_files(name), name)
        # A large network keeps its weights in a second file, whose name starts the same.
        wanted = [f"{network}*", *_DESCRIPTIONS]
        folder = hub.snapshot_download(name, allow_patterns=wanted)
    except WikiError:
        raise
    except Exception as error:  # The client's errors, and those of the libraries under it.
        tokenizer = hub.try_to_load_from_cache(name, TOKENIZER)
        if not isinstance(tokenizer, str):
            message = f"{name} is no folder, and could not be downloaded: {first_line(error)}"
            hint = "check the name and the network, or set [search] model to a folder"
            raise WikiError("no-model", message, hint) from None
        folder = os.path.dirname(tokenizer)
    files = _files_in(Path(folder), name)
    _folder_record(wiki).parent.mkdir(exist_ok=True)
    replace_file(_folder_record(wiki), os.fsencode(folder), durable=False)
    return files


def unusable(name: str, reason: str) -> WikiError:
    return WikiError("bad-model", f"the model {name} cannot be used: {reason}", _NAME_ANOTHER)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def _folder_record(wiki: WikiHandle) -> Path:
    """The file that says where the download went. Asking the hub's client takes a slow import."""
    return wiki.own_state / "cache" / f"model-{zlib.crc32(wiki.settings.search_model.encode()):08x}"


def _files_in(folder: Path, name: str) -> ModelFiles:
    found = [*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx")]
    network = folder / _network_among([each.relative_to(folder).as_posix() for each in found], name)
    if not (folder / TOKENIZER).is_file():
        raise unusable(name, f"it has no {TOKENIZER}")
    weights = [each for each in network.parent.iterdir() if each.name.startswith(network.name)]
    parts = [*sorted(weights), *(folder / each for each in _DESCRIPTIONS)]
    samples = [_sample(part) for part in parts if part.is_file()]
    identity = zlib.crc32(repr([_METHOD, samples]).encode())
    return ModelFiles(folder, network, f"{identity:08x}")


def _network_among(paths: Collection[str], name: str) -> str:
    usual = (folder + file for file in _NETWORKS for folder in ("onnx/", ""))
    others = sorted(path for path in paths if re.fullmatch(r"(onnx/)?[^/]+\.onnx", path))
    if network := next((path for path in (*usual, *others) if path in paths), None):
        return network
    raise unusable(name, "it has no .onnx file")


def _sample(path: Path) -> list[int]:
    """A file's size and checksums of its start, middle and end: a model can be gigabytes long."""
    size = path.stat().st_size
    sample = [size]
    with path.open("rb") as file:
        for start in (0, size // 2, max(0, size - _SAMPLE_BYTES)):
            file.seek(start)
            sample.append(zlib.crc32(file.read(_SAMPLE_BYTES)))
    return sample
