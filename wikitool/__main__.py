"""The entry point. The agent hook runs before every tool call, so it is answered without click."""

import gc
import os
import signal
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # File names and arguments are UTF-8 in a wiki, whatever the locale says.
        again = [sys.executable, "-X", "utf8", "-P", "-m", "wikitool", *arguments]
        os.execv(sys.executable, again)
    if hasattr(signal, "SIGCHLD"):
        # If the parent process left SIGCHLD ignored, every git command would seem to succeed.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from wikitool.agents import hook

        sys.exit(hook.main(arguments[1:]))
    # With this threshold most calls end before the first garbage collection. It is not switched
    # off, since a long call must free its pages, each of which forms a cycle with its claims.
    gc.set_threshold(200_000, 1, 1)
    try:
        from wikitool.commands.cli.main import run

        code = run(arguments)
    except KeyboardInterrupt:
        code = 130
    if code == 130:
        # If Ctrl-C came while a module was building a class, a normal exit would die of SIGINT.
        sys.stderr.flush()
        os._exit(code)
    gc.freeze()  # Otherwise Python searches every object for cycles as it exits.
    sys.exit(code)


if __name__ == "__main__":
    main()
