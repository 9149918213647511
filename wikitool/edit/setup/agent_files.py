"""The instructions and skills that wikitool ships, and how a wiki's copies are kept current.

A copy quotes the wiki's limits between `<!--NAME-->` and `<!--/-->`, and ends in a stamp: the hash
of the rest. While the stamp fits, nobody has edited the file, and an upgrade may replace it.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from wikitool.edit.house.citing import citing_instructions
from wikitool.edit.house.names import named
from wikitool.lazy import regex
from wikitool.wiki.plan import Plan
from wikitool.wiki.settings import DEFAULT_BANDS, House, Settings

AGENTS_FILE = "AGENTS.md"

_PACKAGE = Path(__file__).parents[2]
_FIGURE = regex(r"(<!--([a-z-]+)-->)[^<]*(?=<!--/-->)")
_STAMP = regex(r"^(?:<!--|#|//) wikitool stamp ([0-9a-f]{8})(?: -->)?\r?\n?", re.MULTILINE)
_EDITING_STEP = regex(r"(?ms)^3\. Make every edit.*?(?=^4\. )")
_PAGE_SOURCES = regex(r"(?m)^(?: +- touch: .*\n)? +(?:set|add):\n +sources: .*\n")
_CITED = {"marker": ". ^[SOURCE]", "aside": " (source: SOURCE).", "link": " ([[SOURCE]])."}
_COMMENTS = {".md": "<!-- {} -->", ".js": "// {}"}
_AGENTS_START = "<!-- wikitool: start -->"


def shipped() -> dict[str, bytes]:
    """A wheel carries the files inside the package; in a checkout they lie beside it."""
    top = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
    paths = [*top.glob("instructions/*.md"), *top.glob("skills/*/SKILL.md")]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in sorted(paths)}


def with_figures(text: str, settings: Settings) -> str:
    figures = {"threshold": str(settings.threshold), "ceiling": str(settings.ceiling)}
    for kind, band in settings.bands.items():
        figures[kind] = f"{band[0]}–{band[1]}"
        if settings.measured[kind] or band != DEFAULT_BANDS[kind]:
            basis = settings.measured[kind] or "set in wikitool.toml"
            figures[f"{kind}-basis"] = re.sub(r"[<\n]", " ", basis)
    if settings.house:
        figures["house"] = _house_style(settings.house)
    return _FIGURE.sub(
        lambda match: match[1] + figures[match[2]] if match[2] in figures else match[0], text
    )


def _house_style(house: House) -> str:
    cite = f"Cite with {citing_instructions(house.cite)}. " if house.cite else ""
    name = named("Sea Otter", house.names)
    return f" This wiki's style beats the examples. {cite}Files are named like `{name}.md`."


def _with_house_edits(text: str, house: House | None) -> str:
    """An agent copies the examples, so they must not show footnotes to a wiki that has none."""
    if not house or not house.cite or "footnote" in house.cite:
        return text
    claim = next((_CITED[way] for way in house.cite if way in _CITED), ".")
    steps = (_PACKAGE / "templates" / "house-edits.md").read_text(encoding="utf-8")
    if {"field", "list"}.isdisjoint(house.cite):
        steps = _PAGE_SOURCES.sub("", steps)
    text = _EDITING_STEP.sub(lambda _: steps.replace("{cited}", claim) + "\n", text)
    return text.replace("Source - Switch Notes", named("Switch Notes", house.source_names))


def stamped(text: str, suffix: str = ".md") -> str:
    text = _STAMP.sub("", text)
    comment = _COMMENTS.get(suffix, "# {}")
    return text + comment.format(f"wikitool stamp {_stamp_of(text)}") + "\n"


def install(plan: Plan, files: Mapping[str, bytes], settings: Settings) -> list[str]:
    """Write the files that are absent or unedited; return those that were left as edited."""
    edited = []
    for path, data in files.items():
        text = with_figures(data.decode(errors="replace").replace("\r\n", "\n"), settings)
        text = stamped(_with_house_edits(text, settings.house), Path(path).suffix)
        present = (plan.read(path) or b"").decode(errors="replace").replace("\r\n", "\n")
        if present and not _is_unedited(present) and present != text:
            edited.append(path)
        elif present != text:
            plan.write(path, text.encode())
    return edited


def install_pointer(plan: Plan) -> None:
    """Add our section to `AGENTS.md`, beside whatever it holds."""
    section = stamped((_PACKAGE / "templates" / "agents.md").read_text(encoding="utf-8"))
    if (plan.root / AGENTS_FILE).is_symlink():
        return
    text = (plan.read(AGENTS_FILE) or b"").decode(errors="surrogateescape")
    newline = "\r\n" if "\r\n" in text else "\n"
    section, start = section.replace("\n", newline), text.find(_AGENTS_START)
    if start < 0:
        text += newline * (bool(text) + (text[-1:] not in "\n")) + section
    elif (stamp := _STAMP.search(text, start)) and _is_unedited(text[start : stamp.end()]):
        text = text[:start] + section + text[stamp.end() :]
    plan.write(AGENTS_FILE, text.encode(errors="surrogateescape"))


def _is_unedited(text: str) -> bool:
    stamp = _STAMP.search(text)
    return stamp is not None and stamp[1] == _stamp_of(_STAMP.sub("", text))


def _stamp_of(text: str) -> str:
    fixed = _FIGURE.sub(r"\1", text.replace("\r\n", "\n"))
    return hashlib.sha256(fixed.encode(errors="replace")).hexdigest()[:8]
