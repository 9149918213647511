"""The sources that a page names in its frontmatter."""

from collections.abc import Iterator, Mapping

from wikitool.lazy import regex
from wikitool.page.fields import Value, as_list, text_of
from wikitool.page.links import Link, scan_text
from wikitool.page.outline import Cited, Form
from wikitool.page.source_names import ENDINGS, IN_A_RAW_FOLDER, PATH_END, names_in
from wikitool.page.spellings import Role, means
from wikitool.page.targets import Target

_DESCRIPTION = regex(r"(?!Source - )\S+ .*(?<!\.\w\w)(?<!\.\w{3})(?<!\.\w{4})")
_PLACE_AFTER_A_FILE = regex(rf"\.(?:{ENDINGS}),? (?:[§(—–]|- |pp?\. )(?!.*\.(?:{ENDINGS})\Z)")


def cited_in_sources_field(fields: Mapping[str, Value], links: list[Link]) -> list[Cited]:
    """The links and plain names under `sources`. `links` are those of the whole page."""
    sources = fields.get("sources", "")
    resources = [text_of(each, "resource") for each in as_list(sources) if isinstance(each, dict)]
    # The Open Knowledge Format lets a `resource` describe a scope: "all queries in project X".
    described = {each for each in resources if _DESCRIPTION.fullmatch(each)}
    return [
        Cited(link.target, link.line, Form.FIELD, link.anchor, link.name not in described)
        for link in links
        if link.field == "sources" and not _is_count_or_place(link.name, sources)
    ]


def cited_in_fields(fields: Mapping[str, Value], header: str, known: list[Cited]) -> list[Cited]:
    """What any field cites, other than `known`, the result of `cited_in_sources_field`."""
    keys = [key for key in fields if means(key, Role.FIELD, Role.EXTRACT_FIELD)]
    has_extract = any(means(key, Role.EXTRACT_FIELD) and fields[key] for key in keys)
    known_names = {cited.target.name for cited in known}
    found: dict[Target, Cited] = {}
    texts = {key: list(_texts(fields[key])) for key in keys}
    if "raw" in header.lower():
        others = (key for key in fields if key not in texts and not means(key, Role.OTHER_FIELD))
        texts |= {key: list(filter(_is_a_raw_path, _texts(fields[key]))) for key in others}
    for key, values in texts.items():
        for text in values:
            is_a_known_link = "[" in text and key == "sources" and known
            if is_a_known_link or text.partition("#")[0] in known_names:
                continue
            line = header.count("\n", 0, header.find(f"\n{key}:") + 1) + 1
            links = scan_text(text) if "[" in text else []
            cited = [Cited(link.target, line, Form.FILE_FIELD, link.anchor) for link in links]
            for name in () if links else names_in(text):
                # If a field names the text extracted from a PDF, that stands for the PDF.
                is_original = name.is_a_file and not name.text.endswith((".md", ".txt"))
                if not (has_extract and is_original):
                    is_plain = key in keys and name.is_a_file and text.startswith(name.text)
                    cited.append(name.cited(line, Form.FILE_FIELD, required=is_plain))
            for each in cited:
                found.setdefault(each.target, each)
    return list(found.values())


def _is_a_raw_path(text: str) -> bool:
    path = text.removeprefix("[[")
    is_a_document = bool(PATH_END.search(path)) or (path != text and "." not in path[-7:])
    return is_a_document and bool(IN_A_RAW_FOLDER.match(path))


def _is_count_or_place(entry: str, sources: Value) -> bool:
    """Whether an entry of `sources` is no plain name: `sources: 3`, or `raw/otters.md §2`."""
    if entry == sources and entry.isdecimal():
        return True
    return bool(IN_A_RAW_FOLDER.match(entry) and _PLACE_AFTER_A_FILE.search(entry))


def _texts(value: Value) -> Iterator[str]:
    for item in as_list(value):
        if isinstance(item, dict):
            values = (value for key, value in item.items() if means(key, Role.ITEM_KEY))
            yield from (value for value in values if isinstance(value, str))
        elif isinstance(item, list):  # To YAML, an unquoted [[Name]] is a list in a list.
            yield from (f"[[{text}]]" for text in _texts(item))
        else:
            yield item
