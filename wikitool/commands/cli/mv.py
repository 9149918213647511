import click

from wikitool.commands.cli.app import App, Operation, complete_page, dry_run_option
from wikitool.result import Result


@click.command(cls=Operation)
@click.argument("old", shell_complete=complete_page)
@click.argument("new")
@dry_run_option
def mv(app: App, old: str, new: str, dry_run: bool) -> Result:
    """Rename or move a page, a section, a file or a folder, and keep every link.

    NEW is a name, a path, or a folder that ends in a slash. For OLD = "PAGE#Heading", NEW is
    "PAGE#New Heading", or another page, which is made if need be.

    \b
    Example:
      wikitool mv "Old Name" "New Name"
      wikitool mv "Otter#Diet" "Otter Diet"
    """
    from wikitool.edit.move import mv

    return mv(app.wiki, old, new, dry_run)
