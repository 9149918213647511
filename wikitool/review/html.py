"""A review as one self-contained page. It holds no script, and may load nothing."""

import re
from pathlib import Path

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from wikitool.errors import WikiError
from wikitool.git.work_tree import is_ignored, tracked_paths
from wikitool.git_publish.changes import GATE_EXEMPT_PREFIXES
from wikitool.review.model import Review
from wikitool.wiki.attributes import ignore_in_this_clone
from wikitool.wiki.handle import WikiHandle

_TEMPLATE = Path(__file__).parents[1] / "templates" / "review.html.j2"
# These could hide or reorder text under the reviewer's eyes.
_INVISIBLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)


def write_html(wiki: WikiHandle, review: Review, file: Path | None) -> Path:
    """Without a `file`, the page goes where git does not see it."""
    page = (file or wiki.own_state / "review.html").resolve()
    if page.is_relative_to(wiki.root) and not page.is_relative_to(wiki.state):
        path = page.relative_to(wiki.root).as_posix()
        if not path.startswith(GATE_EXEMPT_PREFIXES) and not is_ignored(wiki.git, path):
            _keep_out_of_git(wiki, path)
            review.warnings.append(f"git now ignores {path}, which would otherwise void the token")
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_bytes(_render(review))
    review.html = str(file or page)
    return page


def _keep_out_of_git(wiki: WikiHandle, path: str) -> None:
    git = wiki.git
    if not path.endswith((".html", ".htm")) or tracked_paths(git, path):
        message = f"writing {path} would change the wiki, and so void the token that it shows"
        raise WikiError("inside-wiki", message, "name a new .html file, or use --open alone")
    ignore_in_this_clone(git, [path])


def _render(review: Review) -> bytes:
    environment = ImmutableSandboxedEnvironment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    files = [*review.files, *(file for fold in review.folded for file in fold.files)]
    anchors = {file.path: f"file-{number}" for number, file in enumerate(files)}
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    page = template.render(review=review, anchors=anchors)
    return _INVISIBLE.sub(lambda match: f"⟨U+{ord(match[0]):04X}⟩", page).encode()
