import click

from wikitool.commands.cli.app import App, Operation, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("file", metavar="FILE|-", type=click.Path(allow_dash=True))
@dry_run_option
def apply(app: App, file: str, dry_run: bool) -> Result:
    """Make many edits in one call, all or none, and lint what they touched.

    FILE is a YAML or JSON list. An edit may carry `rev`, the revision that `show` printed; a stale
    one fails the batch. Footnotes that clash with a page's own are renumbered.

    \b
      - create: TITLE
        type: concept
        description: One line.
        body: |
          Text.
      - append: PAGE       # a missing section is added
        section: HEADING
        body: Text.
      - replace: PAGE      # with no section, the whole body
        section: HEADING
        body: Text.
      - edit: PAGE
        old: Exact text.   # it must occur once
        new: Other text.
      - touch: PAGE        # or "*", with filters: type, tag, where, links_to
        keep_date: true
        set:               # `create` takes this too
          KEY: VALUE
        add:
          KEY: [VALUE]
        remove: [KEY]
      - cite: CLAIM_ID     # from `claims`; add `page` and `line` if several have the id
        source: ID
        quotation: Its exact words.
      - dispute: CLAIM_ID  # sets it beside its rival, in a callout
        body: The rival claim, with its footnote.
      - move: PAGE         # or PAGE#HEADING
        to: NAME           # for a section: PAGE#NEW HEADING, or another page
      - relink: NAME       # every dead link of that name
        to: PAGE
      - merge: PAGE
        into: PAGE
      - delete: PAGE       # or PAGE#HEADING

    \b
    Example:
      wikitool apply edits.yaml
    """
    from wikitool.edit.batch import apply
    from wikitool.edit.batch_file import read_batch

    return apply(app.wiki, read_batch(app.read_text(file)), dry_run)
