"""How LLM wikis name their sources. A new spelling is one more word or row here.

Words are compared in lower case. The names of folders that hold sources are in `layout`.
"""

from enum import IntEnum, auto
from functools import lru_cache

from wikitool.layout import plain_folder_name
from wikitool.lazy import regex


class Role(IntEnum):
    """What a word means as a frontmatter key, a line's label or a heading."""

    FIELD = auto()  # sources: [otters.md]
    EXTRACT_FIELD = auto()  # The text of a PDF, which is read in its place.
    COUNT = auto()  # source_count: 2
    OTHER_FIELD = auto()  # Any field but these cites the raw file whose path it holds.
    ITEM_KEY = auto()  # sources: [{file: otters.txt}]
    LABEL = auto()  # **Sources**: raw/otters.md, or ## Sources, or (source: otters.md)
    BESIDE_A_LABEL = auto()  # ## Sources and further reading
    ADDRESS = auto()  # url: https://zoo.example/otters, at the top of a raw file
    OWN_DATE = auto()  # Last updated: 2026-05-01
    PUBLISHED = auto()  # **Date**: 2019-03-14, on a source's page
    ABSTRACT = auto()  # **Summary**: A line on the page's subject.
    RELATED = auto()  # ## See also
    POINTER = auto()  # See [[Otter]].
    POINTER_FILLER = auto()
    SUMMARY_TYPE = auto()  # The value of a summary's `type` field.
    SUMMARY_FOLDER = auto()  # summaries/otters.md
    SUMMARY_AFFIX = auto()  # source-otters.md and otters-summary.md sum up raw/otters.md
    FILE_ENDING = auto()  # What makes a word in prose a file's name.


_TABLE = {
    Role.FIELD: (
        "sources, source, source_file, source_files, source_path, source_paths, sourcefile, "
        "raw, raw_file, raw_files, raw_path, raw_source, raw_sources, full_text, original, "
        "source_url, source_urls, source_refs, references, quellen, 来源, "
        "source_ref, source_ids, source_pdf, related_sources, raw_paths, local_path, "
        "quelle, источник, источники, 來源, 原文, 出典, ソース, 출처, 원본"
    ),
    Role.EXTRACT_FIELD: "extracted_text, text_file, converted_file, converted_path",
    Role.OTHER_FIELD: (
        "title, description, summary, aliases, tags, related, see_also, see-also, links, "
        "supersedes, superseded_by, replaces, replaced_by, contradicts, contradictions, "
        "ocr, origin, origin_folder, skipped"
    ),
    Role.COUNT: "source_count, sources_count, source-count, sourcecount, num_sources",
    Role.ITEM_KEY: "file, path, raw, source, url, resource",
    Role.LABEL: (
        "source, sources, source file, source files, source url, raw, raw file, raw files, "
        "raw source, raw sources, original, reference, references, citation, citations, "
        "citation / url, bibliography, sources consulted, sources cited, primary sources, "
        "src, key sources, supporting sources, related sources, sources used, source pages, "
        "source documents, source material, source materials, appearances in sources, "
        "quelle, quellen, fuente, fuentes, fonte, fontes, fonti, références, bron, bronnen, "
        "źródło, źródła, источник, источники, sumber, "
        "原文, 原始文件, 来源, 來源, 资料来源, 参考, 参考资料, 参考来源, 参考文献, 出典, 출처, "
        "相关来源, 关联来源, 原始来源, 原始资料, 本地文件, "
        "原始檔案, 資料來源, 參考來源, 參考資料, 參考文獻, 相關來源, 情報源, 参考資料, ソース, 원본"
    ),
    Role.BESIDE_A_LABEL: "further reading, notes, footnotes, links, see also, evidence, provenance",
    Role.ADDRESS: "url, urls, link, pdf_url, original_url, canonical_url, permalink, resource",
    Role.OWN_DATE: (
        "updated, last updated, last update, last modified, last reviewed, last verified, "
        "modified, created, generated, compiled, ingested, retrieved, captured, accessed, "
        "date ingested, date added, aktualisiert, zuletzt aktualisiert, abgerufen, erstellt, "
        "mis à jour, dernière mise à jour, actualizado, última actualización, обновлено, "
        "последнее обновление, 更新, 更新时间, 更新日期, 最后更新, 最終更新, 创建时间, 수정일"
    ),
    Role.PUBLISHED: (
        "date, published, date published, date_published, publication date, publication_date, "
        "published_at, source_date, pubdate, datum, veröffentlicht, fecha, дата, 日期, 发布日期"
    ),
    Role.ABSTRACT: (
        "summary, description, abstract, brief, tl;dr, tldr, zusammenfassung, résumé, resumen, "
        "кратко, описание, 摘要, 概要, 简介"
    ),
    Role.RELATED: (
        "see also, related, related pages, related concepts, related topics, related notes, "
        "related articles, related documents, further reading, links, backlinks, connections, "
        "siehe auch, verwandte seiten, voir aussi, véase también, см. также, связанные страницы, "
        "дополнительные материалы, 关联, 相关, 相关页面, 相关概念, 参见, 関連, 관련 문서"
    ),
    Role.POINTER: (
        "see, cf, compare, refer, read, more, details, related, continued, back, "
        "siehe, vgl, mehr, näheres, voir, véase, ver, veja, vedi, zie, "
        "см, смотри, смотрите, подробнее, 见, 参见, 详见, 另见, 參見, 参照, 请参阅, 参阅"
    ),
    # The words that may stand beside a pointer, as in "For more on this, see also".
    Role.POINTER_FILLER: (
        "also, and, or, for, the, a, an, to, in, at, on, with, this, that, please, further, full, "
        "detail, information, background, context, overview, discussion, example, examples, "
        "list, page, pages, section, above, below, about, e, g, "
        "auch, und, oder, dazu, hierzu, unter, aussi, et, también, y, também, anche, ook, en, "
        "также, и, в, 和, 与, 及"
    ),
    Role.SUMMARY_TYPE: (
        "source, summary, source-summary, source_summary, source summary, "
        "quelle, zusammenfassung, источник, конспект, 来源, 來源, 摘要, ソース, 要約, 출처, 요약"
    ),
    Role.SUMMARY_FOLDER: (
        "sources, summaries, source-summaries, source-notes, quellen, zusammenfassungen, "
        "источники, конспекты, 来源, 來源, 摘要, ソース, 要約, 출처, 소스, 요약"
    ),
    Role.SUMMARY_AFFIX: "source, src, summary",
    Role.FILE_ENDING: (
        "md, markdown, txt, text, pdf, html, htm, json, jsonl, csv, tsv, xml, yaml, yml, rst, tex, "
        "docx, doc, pptx, xlsx, odt, rtf, epub, eml, srt, vtt, ipynb"
    ),
}
WORDS = {role: frozenset(words.split(", ")) for role, words in _TABLE.items()}

_HEADING_PARTS = regex(r"[^\W\d_]+(?: [^\W\d_]+)*")
_LONGEST_HEADING = 60


@lru_cache(2**12)  # Most pages have the same keys and headings.
def means(word: str, *roles: Role) -> bool:
    folded = word.lower()
    return any(folded in WORDS[role] for role in roles)


@lru_cache(2**12)
def heads_sources(title: str) -> bool:
    """Also with a number, an emoji or a translation, as in `7. 来源 (Sources)`."""
    if len(title) > _LONGEST_HEADING:
        return False
    parts = _HEADING_PARTS.findall(title.lower().replace(" and ", " & "))
    return means(title.strip("*_:： "), Role.LABEL) or (
        any(part in WORDS[Role.LABEL] for part in parts)
        and all(means(part, Role.LABEL, Role.BESIDE_A_LABEL) for part in parts)
        and not title.rstrip("*_ ")[-1].isdecimal()  # "Source 2" is about that source.
    )


def heads_links(title: str) -> bool:
    """Whether such a section only lists sources or related pages."""
    words = " ".join(_HEADING_PARTS.findall(title))
    return heads_sources(title) or means(title, Role.RELATED) or means(words, Role.RELATED)


def in_a_summary_folder(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return _holds_summaries(folder) and name.lower() not in ("index.md", "_index.md", "readme.md")


@lru_cache(2**12)  # A warm call asks this for every page.
def _holds_summaries(folder: str) -> bool:
    return not WORDS[Role.SUMMARY_FOLDER].isdisjoint(map(plain_folder_name, folder.split("/")))
