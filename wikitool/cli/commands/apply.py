from typing import TYPE_CHECKING

import click

from wikitool.cli.app import App, Operation, dry_run_option

if TYPE_CHECKING:
    from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("file", metavar="FILE|-", type=click.Path(allow_dash=True))
@dry_run_option
def apply(app: App, file: str, dry_run: bool) -> "Result":
    """Make many edits in one call, all or none, and lint what they touched.

    FILE is a YAML or JSON list. An edit may carry `rev`, the revision that `show` printed; a stale
    one fails the batch. Footnotes that clash with a page's own are renumbered.

    \b
      - {create: TITLE, type: concept, description: "One line.", body: "Text.", set: {K: V}}
      - {append: PAGE, section: HEADING, body: "Text."}    # a missing section is added
      - {replace: PAGE, section: HEADING, body: "Text."}   # no section: the whole body
      - {touch: PAGE, set: {K: V}, add: {K: [V]}, remove: [K]}
      - {move: PAGE, to: NAME}
      - {merge: PAGE, into: PAGE}
      - {delete: PAGE}

    \b
    Example:
      wikitool apply edits.yaml
    """
    from wikitool.edit.batch import apply
    from wikitool.edit.batch_file import read_batch

    return apply(app.wiki, read_batch(app.read_text(file)), dry_run)
