"""A hand-written index points to pages, and claims nothing."""


def test_the_lines_of_a_hand_written_index_lack_no_source(folder):
    folder.write("raw/otters.md", "Otters float.")
    folder.write("wiki/zoo.md", "---\nsources: [otters.md]\n---\nOtters float.")
    folder.write("wiki/index.md", "- [[zoo]]: where the otters live\n")
    assert "100% of the claims have a stored source" in folder.run("status").out
