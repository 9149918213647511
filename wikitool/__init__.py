"""A toolkit for git-backed LLM wikis. The guards are `wikitool.git_publish` and `.run_budget`."""

TYPE_CHECKING = False  # Importing `typing` would slow the agent hook.
if TYPE_CHECKING:
    from wikitool.api import Wiki
    from wikitool.errors import WikiError

__version__ = "0.2.0"
__all__ = ["Wiki", "WikiError", "__version__"]

_HOMES = {"Wiki": "wikitool.api", "WikiError": "wikitool.errors"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wikitool' has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), name)
