import pkgutil
import subprocess
import sys
from importlib import import_module

import wikitool
from wikitool.git_publish import Published
from wikitool.result import Result
from wikitool.run_budget import BudgetStatus
from wikitool.wording import wording_of


def descendants(kind):
    return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]


def test_every_result_has_a_wording():
    for module in pkgutil.walk_packages(wikitool.__path__, "wikitool."):
        import_module(module.name)
    kinds = descendants(Result)
    assert Published in kinds
    for kind in kinds:
        assert callable(wording_of(kind).text)


def test_the_public_results_still_word_themselves():
    assert Published().as_text() == "nothing to publish"
    assert BudgetStatus("nightly", 1, (5, 15), 60, "simple", None, True).as_text() == (
        "session nightly (simple task): 1 call; band 5–15, ceiling 60"
    )


def test_wording_imports_no_operation():
    script = """
import importlib, pkgutil, sys, wikitool.operations.calls, wikitool.wording as wording
before = set(sys.modules)
for module in pkgutil.iter_modules(wording.__path__, "wikitool.wording."):
    importlib.import_module(module.name)
print(*(name for name in set(sys.modules) - before if name.startswith("wikitool")))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert {name.split(".")[1] for name in output.split()} == {"wording"}
