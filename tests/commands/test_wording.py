import pkgutil
from importlib import import_module

import wikitool
from wikitool.git_publish import Published
from wikitool.result import Result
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


def test_the_result_of_a_publish_words_itself():
    assert Published().as_text() == "nothing to publish"
