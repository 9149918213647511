"""What is no page in another tool's wiki."""


def test_a_schema_among_the_pages_is_none(folder):
    folder.write("wiki/zoo.md", "It has otters.")
    folder.write("wiki/AGENTS.md", "Link like [[page-name]].")
    folder.write("wiki/SCHEMA.md", "Link like [[page-name]].")
    assert folder.json("lint")["pages"] == 1
