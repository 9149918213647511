"""`Trail`: what the making of a view asked of the wiki, so that an export knows when to redo it."""

from dataclasses import dataclass, field

from wikitool.page.targets import Target


@dataclass
class Trail:
    # Each link that was resolved, with the file that it stands in.
    links: set[tuple[Target, str]] = field(default_factory=set)
    named: set[str] = field(default_factory=set)  # Files whose title, headings or presence counted.
    read: set[str] = field(default_factory=set)  # Files whose content counted.
    linked_files: set[str] = field(default_factory=set)  # Files whose bytes the view links to.
    is_repeatable: bool = True  # Not if a file changed while it was read, or a program failed.
