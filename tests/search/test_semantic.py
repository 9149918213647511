"""Search with a model, on a real ONNX file that knows a few words."""

import json
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from harness import Folder

from wikitool import Wiki, WikiError
from wikitool.search.semantic.embed import embed

# The words of a line mean the same.
MEANINGS = ["dog hound puppy barks", "boat ship vessel sails", "bread loaf", "volcano lava"]
FILLERS = "the it a and text page number"


def write_model(folder, meanings=MEANINGS):
    words = ["[UNK]", *FILLERS.split(), *" ".join(meanings).split()]
    table = np.zeros((len(words), len(meanings) + 1), np.float32)
    table[:, -1] = 0.1
    for number, line in enumerate(meanings):
        table[[words.index(word) for word in line.split()], number] = 1
    make = onnx.helper
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["last_hidden_state"])],
        "words",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [1, None])],
        [make.make_tensor_value_info("last_hidden_state", onnx.TensorProto.FLOAT, None)],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    model = make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 13)])
    folder.write("model/model.onnx", model.SerializeToString())
    tokenizer = json.loads(json.dumps(TOKENIZER))
    tokenizer["model"]["vocab"] = {word: number for number, word in enumerate(words)}
    folder.write("model/tokenizer.json", json.dumps(tokenizer))


TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "normalizer": {"type": "Lowercase"},
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    },
}


@pytest.fixture
def notes(folder):
    write_model(folder)
    folder.write("wikitool.toml", '[search]\nmodel = "model"\n')
    folder.write("kb/A.md", "# Lava\nThe volcano.\n\n# Page\nThe dog barks.")
    folder.write("kb/B.md", "The boat sails.")
    folder.write("kb/C.md", "The bread.")
    return folder


def searched(folder, *arguments):
    data = folder.json("search", *arguments)
    return [hit["path"] for hit in data["results"][0]["hits"]], data.get("warnings", [])


def add_many_pages(folder):
    for number in range(60):
        folder.write(f"kb/p{number}.md", f"The text and the page number {number}.")


def vectors_file(folder):
    (file,) = folder.root.glob("tools/.wikitool_session/cache/vectors-pages-*")
    return file


def test_a_page_is_found_by_its_meaning_at_its_nearest_passage(notes):
    (found,) = notes.json("search", "hound")["results"]
    best = found["hits"][0]
    assert (best["path"], best["line"], best["snippet"]) == ("kb/A.md", 5, "The dog barks.")
    assert found["covered"]
    assert "The dog barks." in notes.run("context", "hound").out
    assert searched(notes, "hound", "--lexical") == ([], [])
    assert notes.json("context", "hound", "--lexical")["pages"] == []


def test_phrases_and_filters_bind_the_model_too(notes):
    notes.write("kb/D.md", "---\ntags: [old]\n---\nThe loaf and the ship.")
    assert searched(notes, 'hound "the boat"')[0] == ["kb/B.md"]
    assert searched(notes, "hound", "--tag", "old")[0] == ["kb/D.md"]


def test_a_search_embeds_a_few_changes_and_never_returns_deleted_text(notes):
    assert notes.json("index", "embed")["embedded"] == 4
    notes.write("kb/A.md", "The volcano.")
    notes.write("kb/C.md", "The puppy.")
    (notes.root / "kb/B.md").unlink()
    assert searched(notes, "hound") == (["kb/C.md", "kb/A.md"], [])
    assert notes.json("index", "embed")["embedded"] == 0


def test_many_new_pages_wait_and_are_still_found_by_their_words(notes):
    notes.run("index", "embed")
    add_many_pages(notes)
    notes.write("kb/A.md", "The lava and the text.")
    paths, (warning,) = searched(notes, "lava", "--also", "dog")
    assert paths[0] == "kb/A.md" and "61 pages wait for `wikitool index embed`" in warning
    assert "barks" not in notes.run("search", "hound").out
    assert "would embed 61 of 63 passages" in notes.run("index", "embed", "--dry-run").out
    assert notes.json("index", "embed")["embedded"] == 61
    assert searched(notes, "lava")[1] == []


def test_a_moved_page_and_a_rebuilt_cache_keep_their_vectors(notes):
    notes.run("index", "embed")
    (notes.root / "kb/A.md").rename(notes.root / "kb/Moved.md")
    for file in vectors_file(notes).parent.glob("*.sqlite"):
        file.unlink()
    assert notes.json("index", "embed")["embedded"] == 0


def test_an_interrupted_run_goes_on_where_it_stopped(notes):
    add_many_pages(notes)

    def interrupt(done, total, path):
        if done == 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed(Wiki(notes.root), may_download=False, progress=interrupt)
    assert notes.json("index", "embed")["embedded"] == 64 - 32


def test_damage_costs_only_the_vectors_that_it_hit(notes):
    notes.run("index", "embed")
    before = notes.json("search", "hound")["results"]
    data = bytearray(vectors_file(notes).read_bytes())
    data[13] ^= 0x40
    vectors_file(notes).write_bytes(data[:-3])
    assert notes.json("index", "embed")["embedded"] == 2
    assert notes.json("search", "hound")["results"] == before


def test_vectors_of_text_that_is_gone_do_not_pile_up(notes):
    notes.run("index", "embed")
    size = vectors_file(notes).stat().st_size
    add_many_pages(notes)
    notes.run("index", "embed")
    for file in notes.root.glob("kb/p*.md"):
        file.unlink()
    notes.run("index", "embed")
    assert vectors_file(notes).stat().st_size == size


def test_another_model_in_the_same_folder_gets_vectors_of_its_own(notes):
    assert searched(notes, "hound")[0][0] == "kb/A.md"
    write_model(notes, ["dog puppy barks", "boat hound sails", "bread", "volcano lava"])
    assert searched(notes, "hound")[0][0] == "kb/B.md"


def test_text_that_the_model_cannot_read_ranks_by_its_words(notes):
    notes.write("kb/河狸.md", "河狸在河里筑坝。")
    assert searched(notes, "筑坝") == (["kb/河狸.md"], [])
    assert "kb/河狸.md" not in searched(notes, "hound")[0]


def test_sources_are_embedded_when_they_are_asked_for(wiki):
    write_model(wiki)
    wiki.write("wikitool.toml", wiki.read("wikitool.toml") + '\n[search]\nmodel = "model"\n')
    wiki.source("Log", "\n\n".join(f"The boat sails {n}. " * 60 for n in range(50)))
    assert (
        "1 source waits for `wikitool index embed --raw`" in searched(wiki, "vessel", "--raw")[1][0]
    )
    wiki.run("index", "embed", "--raw")
    assert searched(wiki, "vessel", "--raw") == (["raw/log.txt"], [])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (
            lambda notes: notes.write("model/model.onnx", "version https://git-lfs"),
            "cannot be used",
        ),
        (lambda notes: notes.write("model/tokenizer.json", "{"), "cannot be used"),
        (lambda notes: (notes.root / "model/model.onnx").unlink(), "has no .onnx file"),
        (lambda notes: (notes.root / "model/tokenizer.json").unlink(), "has no tokenizer.json"),
        (lambda notes: shutil.rmtree(notes.root / "model"), "neither a folder nor"),
    ],
)
def test_without_a_usable_model_search_goes_by_words_and_says_so_once(notes, spoil, reason):
    spoil(notes)
    paths, (warning,) = searched(notes, "dog", "--also", "boat")
    assert paths == ["kb/A.md"] and "words alone" in warning and reason in warning
    assert reason in notes.run("index", "embed", code=2).err


def run_without(library, folder: Folder, *arguments):
    """Run a command in a Python that cannot import this library."""
    script = f"import sys; sys.modules[{library!r}] = None; import wikitool.__main__ as m; m.main()"
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=False)


def test_without_the_extra_search_says_what_to_install(notes):
    ran = run_without("onnxruntime", notes, "search", "dog")
    assert ran.returncode == 0 and "kb/A.md" in ran.stdout and ".[semantic]" in ran.stderr


def test_a_cloned_wikis_settings_start_no_download(notes):
    notes.write("wikitool.toml", '[search]\nmodel = "someone/some-model"\n')
    # The hub's client cannot work without this part, so a download would end in an error.
    for command in (("search", "dog"), ("index", "embed", "--dry-run")):
        ran = run_without("huggingface_hub.hf_api", notes, *command)
        assert ran.returncode == 0 and "download" in ran.stdout + ran.stderr
    with pytest.raises(WikiError, match="not at hand"):
        embed(Wiki(notes.root), may_download=False)


def test_embedding_without_a_model_says_what_to_set(folder):
    folder.write("A.md", "Text.")
    assert "[search] model" in folder.run("index", "embed", code=2).err


@pytest.mark.parametrize(
    ("written", "asked"), [("कुत्ता", "पिल्ला"), ("বিড়াল", "মেনি"), ("பூனைகள்", "பூனைக்குட்டி")]
)
def test_words_with_vowel_signs_are_searched_by_meaning(notes, written, asked):
    write_model(notes, [*MEANINGS, f"{written} {asked}"])
    notes.write("kb/D.md", written)
    assert searched(notes, asked)[0][0] == "kb/D.md"


def test_a_model_gets_no_more_tokens_than_it_takes_and_still_reads_all_of_a_passage(
    notes, monkeypatch
):
    from wikitool.search.semantic.model import Model

    lengths, run = [], Model._run
    monkeypatch.setattr(Model, "_run", lambda self, ids: lengths.append(len(ids)) or run(self, ids))
    notes.write("model/sentence_bert_config.json", '{"max_seq_length": 8}')
    notes.write("kb/C.md", "the page and the text " * 4 + "bread bread bread")
    assert searched(notes, "loaf")[0][0] == "kb/C.md"
    assert 4 < max(lengths) <= 8


def test_a_model_that_drops_vowel_signs_and_spells_out_the_rest_is_not_asked(notes):
    write_model(notes, [*MEANINGS, "क ##त"])
    stripping = {"type": "Sequence", "normalizers": [{"type": "NFD"}, {"type": "StripAccents"}]}
    notes.edit("model/tokenizer.json", '{"type": "Lowercase"}', json.dumps(stripping))
    assert searched(notes, "कुत्ते") == ([], [])
