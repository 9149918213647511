import click

from wikitool.commands.cli.app import App, Operation
from wikitool.defaults import PORT
from wikitool.result import Result


@click.command(cls=Operation)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Listen here; 0 picks a free port.  [default: {PORT}, or else a free one]",
)
@click.option("--open", "opens", is_flag=True, help="Open the wiki in a browser.")
@click.option("--read-only", is_flag=True, help="Allow no approving, rejecting or flagging.")
def serve(app: App, port: int | None, opens: bool, read_only: bool) -> Result:
    """Read the wiki, check its evidence and approve changes, in a browser.

    It listens on this machine only, at an address with a secret in it. Without --read-only it is
    for a person to start.

    \b
    Example:
      wikitool serve --open
    """
    from wikitool.web.server import listen

    listening = listen(app.wiki.root, port, read_only)
    app.afterwards = listening.run
    if opens:
        import webbrowser

        try:
            browser = webbrowser.get()
            # Not at once: some browsers hold their caller until they are closed.
            app.afterwards = lambda: listening.run(lambda: browser.open(listening.url))
        except webbrowser.Error:
            listening.warnings.append("no browser was found; open the address yourself")
    return listening
