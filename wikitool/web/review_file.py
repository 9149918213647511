"""A review as one self-contained page. It holds no script, and may load nothing."""

from pathlib import Path

from wikitool.errors import WikiError
from wikitool.git.work_tree import is_ignored, tracked_paths
from wikitool.git_publish.gate.changes import GATE_EXEMPT_PREFIXES
from wikitool.git_publish.review.model import Review
from wikitool.web.view import environment
from wikitool.web.views.review import revealed, review_values
from wikitool.wiki.attributes import ignore_in_this_clone
from wikitool.wiki.handle import WikiHandle


def write_html(wiki: WikiHandle, review: Review, file: Path | None) -> Path:
    """Write the review as HTML and return its path, which by default is hidden from git."""
    page = (file or wiki.own_state / "review.html").resolve()
    if page.is_relative_to(wiki.root) and not page.is_relative_to(wiki.state):
        path = page.relative_to(wiki.root).as_posix()
        if not path.startswith(GATE_EXEMPT_PREFIXES) and not is_ignored(wiki.git, path):
            _keep_out_of_git(wiki, path)
            review.warnings.append(f"git now ignores {path}, which would otherwise void the token")
    page.parent.mkdir(parents=True, exist_ok=True)
    template = environment().get_template("review_file.html.j2")
    page.write_bytes(revealed(template.render(review_values(review))))
    review.html = str(file or page)
    return page


def _keep_out_of_git(wiki: WikiHandle, path: str) -> None:
    git = wiki.git
    if not path.endswith((".html", ".htm")) or tracked_paths(git, path):
        message = f"writing {path} would change the wiki, and so void the token that it shows"
        raise WikiError("inside-wiki", message, "name a new .html file, or use --open alone")
    ignore_in_this_clone(git, [path])
