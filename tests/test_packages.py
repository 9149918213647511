"""A package lists the modules that others may import, and the list holds no other."""

from importlib import import_module

import grimp
import pytest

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
