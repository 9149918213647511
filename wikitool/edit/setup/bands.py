"""Write measured bands to the settings, and carry them through the files that agents read."""

from collections.abc import Mapping

import tomlkit

from wikitool.edit.setup.agent_files import with_figures
from wikitool.edit.setup.settings_file import Table, edited
from wikitool.layout import SETTINGS_FILE
from wikitool.wiki.handle import WikiHandle
from wikitool.wiki.settings import read_settings

_QUOTING_FILES = ("instructions/*.md", "skills/*/SKILL.md", ".*/skills/*/SKILL.md")


def write_bands(
    wiki: WikiHandle, bands: Mapping[str, tuple[tuple[int, int], str]], dry_run: bool
) -> list[str]:
    """`bands` maps a kind to its band and where that came from. No page is touched."""

    def set_bands(document: Table) -> None:
        budget = document.setdefault("budget", tomlkit.table())
        for kind, (band, _) in bands.items():
            budget[kind] = list(band)
        measured = budget.setdefault("measured", tomlkit.inline_table())
        measured.update({kind: basis for kind, (_, basis) in bands.items()})

    with wiki.writing(dry_run) as plan:
        data = edited(plan.read(SETTINGS_FILE) or b"format = 1\n", set_bands)
        plan.write(SETTINGS_FILE, data)
        settings = read_settings(data, ())
        for file in sorted(file for pattern in _QUOTING_FILES for file in wiki.root.glob(pattern)):
            if file.resolve() == file:  # A linked copy changes with its original.
                path = file.relative_to(wiki.root).as_posix()
                text = (plan.read(path) or b"").decode(errors="surrogateescape")
                plan.write(path, with_figures(text, settings).encode(errors="surrogateescape"))
        return plan.commit("budget measure --apply")
