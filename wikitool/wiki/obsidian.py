"""What Obsidian's own settings say about a vault."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

# The core plugin, and Templater.
_TEMPLATE_SETTINGS = {
    ".obsidian/templates.json": "folder",
    ".obsidian/plugins/templater-obsidian/data.json": "templates_folder",
}


def template_folders(root: Path, page_roots: tuple[str, ...]) -> tuple[str, ...]:
    """The folders of Obsidian's templates. The vault may be the whole wiki, or a page root."""
    found = []
    for vault in dict.fromkeys((".", *page_roots)):
        for file, key in _TEMPLATE_SETTINGS.items():
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                named = json.loads((root / vault / file).read_bytes())[key].strip("/")
                folder = posixpath.normpath(f"{vault}/{named}")
                if named and not folder.startswith(".") and (root / folder).is_dir():
                    found.append(folder)
    return tuple(dict.fromkeys(found))
