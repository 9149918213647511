"""Fill in the fields of a new page that take no judgement, in the forms that other pages use."""

import posixpath
from datetime import date

from wikitool.edit.house.draft import Draft
from wikitool.edit.house.habits import now_like
from wikitool.edit.house.majority import commonest, mostly, usual
from wikitool.edit.house.names import written_link
from wikitool.edit.house.page_style import PageStyle
from wikitool.lazy import regex
from wikitool.page.fields import DATE_FIELDS, SUMMARY_FIELDS, Value, as_list, text_of
from wikitool.page.names import stem
from wikitool.page.source_names import is_an_address
from wikitool.page.spellings import Role, means
from wikitool.page.targets import LinkKind, Target
from wikitool.page.yaml_text import Text
from wikitool.wiki.snapshot import Snapshot

_DATED_FIELD = regex(r"(?i)creat|updat|modif|ingest|added|synthesi[sz]ed|compiled|retriev|accessed")
_DAY = regex(r"\d{4}-\d\d-\d\d")
# These say where a page belongs. Another value, such as a confidence, is the writer's to give.
_KIND_FIELDS = ("type", "category", "kind")
_SHARED_FIELDS = ("language", "lang", "layout", "draft", "publish")


def usual_fields(style: PageStyle, draft: Draft) -> dict[str, Value]:
    """Every field that most pages have. One that takes judgement is left empty for the writer."""
    found: dict[str, Value] = {}
    for key in style.keys:
        values = [page.fields[key] for page in style.models.values() if key in page.fields]
        items = [each for value in values for each in as_list(value)]
        texts = [each for each in items if isinstance(each, str)]
        is_a_list = mostly(isinstance(value, list) for value in values)
        value: Value = "" if is_a_list and key in _KIND_FIELDS else _value(style, key, texts, draft)
        if value and (inner := usual([_file_key(each) for each in items])):
            value = {inner: value}
        found[key] = as_list(value) if is_a_list else value
    return found


def _value(style: PageStyle, key: str, models: list[str], draft: Draft) -> str:
    """The draft's value for a field, or empty. `models` are the other pages' values for it."""
    is_a_date = bool(models) and models[0][:4].isdigit()
    if key == "title":
        return Text(style.marked(draft.title, models))
    if key in _KIND_FIELDS:
        return Text(_kind(style, key, models, draft))
    if key in _SHARED_FIELDS:
        return usual(models) or ""
    if key in SUMMARY_FIELDS or means(key, Role.ABSTRACT):
        return Text(draft.description)
    if key in DATE_FIELDS or _DATED_FIELD.search(key):
        return now_like(models[0]) if is_a_date else ""
    if means(key, Role.PUBLISHED) and is_a_date:
        return text_of(draft.record, "published") if style.is_a_source else now_like(models[0])
    if key in ("slug", "id") and mostly(model in map(stem, style.models) for model in models):
        return Text(stem(draft.path))
    if means(key, Role.COUNT) and (count := len(draft.sources) or int(bool(draft.raw))):
        return str(count)
    if key == "sha256" or (key == "raw" and "sha256" in style.keys):
        return text_of(draft.record, key)
    if draft.raw and means(key, Role.FIELD, Role.ADDRESS):
        return Text(_source_name(style, key, models, draft))
    return ""


def _kind(style: PageStyle, key: str, models: list[str], draft: Draft) -> str:
    if key == "type" and not style.is_a_source:  # The writer chose it; only its case may change.
        return next((model for model in models if model.lower() == draft.kind), draft.kind)
    if style.peers and (value := usual(models)):
        return value
    is_the_folder = models and models[0] in map(_folder_name, style.models)
    return _folder_name(draft.path) if is_the_folder else draft.kind


def _folder_name(path: str) -> str:
    return posixpath.basename(posixpath.dirname(path))


def _source_name(style: PageStyle, key: str, models: list[str], draft: Draft) -> str:
    """A summary's own source, by its address or its file, as this field names the others'."""
    if mostly(map(is_an_address, models)):
        return draft.address and _address_like(models, draft.address)
    names = [
        written_link(cited.target.kind, name, draft.title)
        for path, page in style.models.items()
        for cited, name in style.raw_citations(path, draft)
        if cited.in_frontmatter and cited.target.name in str(page.fields.get(key))
    ]
    # The files that the others name may all be missing.
    is_of_files = means(key, Role.FIELD) and mostly(_may_be_raw(style.snapshot, m) for m in models)
    return commonest(names) or (draft.raw if is_of_files else "")


def _address_like(models: list[str], address: str) -> str:
    """The address, with today's date if the models add theirs; empty if they add other words."""
    today = date.today().isoformat()
    remark = usual([_DAY.sub(today, model.partition(" ")[2]) for model in models])
    if remark and means(remark.replace(today, "").strip("(): "), Role.OWN_DATE):
        return f"{address} {remark}"
    return "" if mostly(" " in model for model in models) else address


def _may_be_raw(snapshot: Snapshot, name: str) -> bool:
    reached = snapshot.resolver.resolve(Target(LinkKind.BARE_NAME, name), "").path
    return "." in name[-6:] and not snapshot.is_page(reached)


def _file_key(item: Value) -> str:
    """The key under which an item names its file, as `file` in `sources: [{file: otters.txt}]`."""
    keys = item if isinstance(item, dict) else ()
    return next((key for key in keys if means(key, Role.ITEM_KEY)), "")
