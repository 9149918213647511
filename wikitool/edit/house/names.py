"""A wiki's way of naming files, and of spelling a link to one."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from itertools import chain, count

from wikitool.page.names import VOWEL_SIGNS, file_name, fold, quote_path, undated
from wikitool.page.targets import LinkKind, Target

_WORDS = rf"[^\W_](?:[^\W_]|[{VOWEL_SIGNS}+])*"


def naming_of(stems: Iterable[str]) -> str:
    """One of `settings.NAMINGS`, or empty if these names do not tell."""
    votes = Counter(filter(None, (_naming(undated(stem)) for stem in stems)))
    return votes.most_common(1)[0][0] if votes else ""


def _naming(stem: str) -> str:
    if " " in stem:
        return "title"
    if stem.islower():
        return "snake" if "_" in stem and "-" not in stem else "kebab"
    return "joined" if re.search("[a-z][A-Z]", stem) else ""


def named(title: str, naming: str) -> str:
    """The file name, without its extension, that a title gets."""
    words = re.findall(_WORDS, re.sub("['’]", "", title).replace("#", " sharp "))
    if naming == "joined" and words:
        return file_name("".join(word[0].upper() + word[1:] for word in words))
    if naming in ("kebab", "snake") and words:
        return file_name(("-" if naming == "kebab" else "_").join(words).lower())
    return file_name(title)


def dated_like(name: str, models: Sequence[str]) -> str:
    """Put today's date before a name that has none, if most of the models start with a date."""
    starts = [start for model in models if (start := model.removesuffix(undated(model)))]
    if 2 * len(starts) <= len(models) or re.match(r"\d{4}[-_]\d\d", name):
        return name
    today = date.today().isoformat()
    return today + starts[0][len(today) :] + name


def lacks_a_number(path: str, models: Collection[str]) -> bool:
    """Whether a file's name has no number although nearly all models have one, as `012-otters`."""
    numbered = sum(bool(re.search(r"\d\d", bare_name(model))) for model in models)
    return numbered >= max(3, 0.8 * len(models)) and not re.search(r"\d", bare_name(path))


def bare_name(path: str) -> str:
    """A file's name without its folders and its extension."""
    return posixpath.splitext(posixpath.basename(path))[0]


def free_name(name: str, naming: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself if it is free, or else with the first number after it that makes it so."""
    gap = {"kebab": "-", "snake": "_", "joined": ""}.get(naming, " ")
    numbered = (f"{name}{gap}{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if not is_taken(each))


def spelled_like(model: Target, model_path: str, path: str, page: str) -> str:
    """Name `path` from `page` in the way in which `model` names `model_path`."""
    has_ending = fold(model.name).endswith(fold(posixpath.splitext(model_path)[1]))
    if not has_ending:
        path, model_path = path.removesuffix(".md"), model_path.removesuffix(".md")
    if "/" not in model.name and model.kind != LinkKind.MARKDOWN:
        return posixpath.basename(path)
    is_relative = model.name.startswith(("./", "../"))
    if is_relative or (model.kind == LinkKind.MARKDOWN and not model_path.endswith(model.name)):
        return posixpath.relpath(path, posixpath.dirname(page) or ".")
    if model.name.endswith(model_path):  # It starts above the wiki.
        return model.name.removesuffix(model_path) + path
    left_out = model_path.removesuffix(model.name)
    return path.removeprefix(left_out)


def written_link(kind: LinkKind, name: str, label: str) -> str:
    if kind == LinkKind.MARKDOWN:
        return f"[{label}]({quote_path(name)})"
    return f"[[{name}]]" if kind == LinkKind.WIKILINK else name
