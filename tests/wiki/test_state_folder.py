import tempfile

import pytest

from wikitool.wiki import state


@pytest.fixture
def closed_wiki(tmp_path, monkeypatch):
    """No state can be kept in it, and there is no temporary folder."""

    def no_folder():
        raise FileNotFoundError

    monkeypatch.setattr(tempfile, "gettempdir", no_folder)
    monkeypatch.setattr(tempfile, "tempdir", None)
    (tmp_path / "tools").write_text("A file where the state's folder would be.")
    return tmp_path


def test_with_no_temporary_folder_the_state_goes_to_shared_memory(closed_wiki, monkeypatch):
    memory = closed_wiki / "shm"
    memory.mkdir()
    monkeypatch.setattr(state, "_SHARED_MEMORY", str(memory))
    assert state.state_folder(closed_wiki).parent == memory
