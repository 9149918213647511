"""Run Mermaid in a process of its own, which reads a diagram's code and writes its SVG.

Its JavaScript engine cannot be interrupted, and starts a thread that would keep an export from
forking. The engine has no access to files or the network, and gets the code as a string.
"""

import os
import subprocess
import sys
import time
from unicodedata import east_asian_width

_MOST_CPU_SECONDS = 20  # An ordinary diagram takes one.
_CANNOT_BE_DRAWN = 3
# The library's font has no Chinese, Japanese or Korean, and gives each such character 0.6 of its
# width. While the diagram is laid out, this rare letter stands beside each to make up the rest.
_SPACER = "\u027a"
# It also expects a line to break only at a space, so such labels must not wrap.
_UNWRAPPED = {"flowchart": {"htmlLabels": True, "wrappingWidth": 2000}}
# A reader's font may still be wider than the library's.
_UNCLIPPED = "<style>foreignObject { overflow: visible; }</style></svg>"


def svg_of(code: str) -> str | None:
    """A diagram's SVG. Empty if its code cannot be drawn, and None after any other failure."""
    command = [sys.executable, "-P", __file__]
    try:
        done = subprocess.run(
            command, input=code.encode(errors="replace"), capture_output=True, check=False
        )
    except OSError:
        return None
    return done.stdout.decode() if done.returncode in (0, _CANNOT_BE_DRAWN) else None


def _draw() -> None:
    from concurrent.futures import ThreadPoolExecutor, wait

    import mermaidx

    code = sys.stdin.buffer.read().decode()
    spacer = "" if _SPACER in code else _SPACER
    spaced = "".join(each + spacer * (east_asian_width(each) in "WF") for each in code)
    config = _UNWRAPPED if spaced != code else None
    drawing = ThreadPoolExecutor().submit(mermaidx.render(spaced, config=config).svg)
    while not drawing.done() and time.process_time() < _MOST_CPU_SECONDS:
        wait([drawing], timeout=0.5)
    is_drawn = drawing.done() and not drawing.exception()
    if is_drawn:
        svg = drawing.result().replace(spacer, "").removesuffix("</svg>") + _UNCLIPPED
        sys.stdout.buffer.write(svg.encode(errors="replace"))
        sys.stdout.flush()
    os._exit(0 if is_drawn else _CANNOT_BE_DRAWN)  # A plain exit would wait for the engine.


if __name__ == "__main__":
    _draw()
