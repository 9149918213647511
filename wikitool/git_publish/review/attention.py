"""What deserves a person's attention in one file, apart from what became of its claims."""

from wikitool.git_publish.gate.changeset import Changeset
from wikitool.git_publish.review.concern import Concern
from wikitool.git_publish.review.files import File
from wikitool.layout import SETTINGS_FILE, is_correction_record
from wikitool.page.names import INSTRUCTION_NAMES, fold, stem
from wikitool.result import plural, some
from wikitool.wiki.source_records import is_source_record

_MUCH_LOST_WORDS = 20
_MUCH_LOST_SHARE = 0.3


def concerns_about(changeset: Changeset, file: File) -> list[Concern]:
    snapshot, path, found = changeset.candidate, file.path, {}
    if file.change == "deleted":
        found["deleted"] = plural(file.words_before, "word")
    elif file.words_lost >= max(_MUCH_LOST_WORDS, min(200, _MUCH_LOST_SHARE * file.words_before)):
        found["lost much text"] = f"{file.words_lost} of {file.words_before} words"
    is_hidden = "/." in f"/{path}" and path not in snapshot.files  # A source root may be hidden.
    is_a_record = is_correction_record(path) or (is_source_record(path) and file.change == "added")
    if path in (SETTINGS_FILE, changeset.authority.settings.approvers) or is_hidden:
        found["settings"] = ""
    elif path.startswith(("instructions/", "skills/")) or fold(stem(path)) in INSTRUCTION_NAMES:
        found["instructions"] = ""
    elif not (snapshot.is_page_path(path) or snapshot.is_raw(path) or is_a_record):
        found["not a page"] = file.remark
    if doubtful := [str(quote.line) for quote in file.quotations if quote.status != "verified"]:
        found["unverified quotation"] = f"line {some(doubtful)}"
    if lines := [str(claim.line) for claim in file.claims if claim.derived]:
        found["derived figure"] = f"line {some(lines)}"
    if file.uncited:
        found["no citation"] = f"new text at line {some(list(map(str, file.uncited)))}"
    return [Concern(kind, path, detail) for kind, detail in found.items()]
