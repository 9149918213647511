"""Compile a pattern once, and keep the result beside Python's bytecode.

`re` compiles in Python. The patterns that read figures in four languages take it longer than all
the rest of an edit, and it has no public way to save a result. So this calls the two steps behind
`re.compile` itself. Wherever that fails, as it may in a later Python, `re.compile` is used.

The files are trusted as far as the bytecode beside them, and are written only where that is.
"""

import marshal
import os
import re
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from typing import Any, AnyStr

_BYTECODE = globals().get("__cached__")  # Its name holds Python's version.


def compiled(pattern: AnyStr, flags: int) -> re.Pattern[AnyStr]:
    """The same as `re.compile(pattern, flags)`."""
    if _BYTECODE:
        with suppress(Exception):
            engine = import_module("_sre")
            found: re.Pattern[AnyStr] = engine.compile(pattern, *_program(pattern, int(flags)))
            return found
    return re.compile(pattern, flags)


def _program(pattern: str | bytes, flags: int) -> tuple[Any, ...]:
    """From its file, which is written if it is missing, damaged or another pattern's."""
    identity = repr((sys.version, pattern, flags))
    path = f"{_BYTECODE}.{zlib.crc32(identity.encode()):08x}"
    with suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as file:
        kept_for, *program = marshal.loads(file.read())
        if kept_for == identity:
            return tuple(program)
    translated = _translated(pattern, flags)
    if not sys.dont_write_bytecode:
        with suppress(OSError):
            with open(draft := f"{path}.{os.getpid()}", "wb") as new_file:
                marshal.dump((identity, *translated), new_file)
            os.replace(draft, path)
    return translated


def _translated(pattern: str | bytes, flags: int) -> tuple[Any, ...]:
    """What the engine takes after the pattern: its flags, its code and its groups."""
    parsed = import_module("re._parser").parse(pattern, flags)
    code = import_module("re._compiler")._code(parsed, flags)
    state = parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(map(names.get, range(state.groups)))
    return flags | state.flags, list(map(int, code)), state.groups - 1, state.groupdict, by_number
