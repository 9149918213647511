import os

import pytest

from wikitool.wiki.handle import WikiHandle


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_wait_for_the_lock_is_reported_on_a_terminal(wiki):
    wiki.page("Otter")
    screen, terminal = os.openpty()
    with WikiHandle(wiki.root).lock():
        piped = wiki.start("touch", "Otter")
        watched = wiki.start("touch", "Otter", stderr=terminal)
        os.close(terminal)
        assert b"waiting for another wikitool command" in os.read(screen, 1000)
    watched.communicate(timeout=60)
    os.close(screen)
    assert (piped.communicate(timeout=60)[1], piped.returncode, watched.returncode) == ("", 0, 0)
