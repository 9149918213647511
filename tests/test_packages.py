"""What the packages name in text, where no type checker looks, is in step with their code."""

from importlib import import_module

import grimp
import pytest

from wikitool.result import Result
from wikitool.wording import wording_of

GRAPH = grimp.build_graph("wikitool", cache_dir=None)
PACKAGES = sorted(each for each in GRAPH.find_children("wikitool") if GRAPH.find_children(each))


def imported_from_outside(package):
    inside = GRAPH.find_descendants(package)
    return {
        module.removeprefix(f"{package}.").partition(".")[0]
        for module in inside
        if GRAPH.find_modules_that_directly_import(module) - inside - {package}
    }


@pytest.mark.parametrize("package", PACKAGES)
def test_other_packages_import_just_the_public_modules(package):
    assert imported_from_outside(package) == set(import_module(package).PUBLIC_MODULES.split())


def with_subclasses(kind):
    return {kind}.union(*map(with_subclasses, kind.__subclasses__()))


def test_every_result_has_its_wording():
    for module in GRAPH.find_modules_that_directly_import("wikitool.result"):
        import_module(module)
    # A class that others extend may be only their common part.
    results = [kind for kind in with_subclasses(Result) if not kind.__subclasses__()]
    assert len(results) > 40
    assert all(map(wording_of, results))
