import importlib
import pkgutil
import re

import wikitool
from wikitool.lazy import regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = regex("(")
    assert broken.pattern == "("
    assert regex("b+", re.IGNORECASE).search("aBb", 2)[0] == "b"


def test_every_constant_pattern_compiles():
    names = [each.name for each in pkgutil.walk_packages(wikitool.__path__, "wikitool.")]
    constants = (value for name in names for value in vars(importlib.import_module(name)).values())
    patterns = [each for each in constants if type(each) is type(regex(""))]
    assert len(patterns) > 100
    assert all(each.groups >= 0 for each in patterns)
