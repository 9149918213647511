"""The checks of claims. Each file here is one, and needs no mention anywhere else."""

import os
from importlib import import_module

from wikitool.claims.check import Check

_FILES = sorted(name for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] != "_")
_FOUND: list[Check] = [import_module(f"{__name__}.{name[:-3]}").CHECK for name in _FILES]

# Errors first, so that a claim's first doubt is its gravest.
CHECKS = {check.name: check for check in sorted(_FOUND, key=lambda check: check.severity)}
