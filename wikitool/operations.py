"""The one table of operations.

The command list, the MCP tools, the clients' allow-lists, the hook's questions and the budget's
free list all follow from it. The hook reads it before every tool call, so it imports nothing of
wikitool's.
"""

from typing import Literal, NamedTuple

Users = Literal["agents", "people", "set-up"]


class Operation(NamedTuple):
    """A command or subcommand, with what the front ends and the guards must know about it."""

    command: str  # As it is typed, such as "sources list".
    users: Users
    tool: str | None = None  # The MCP tool that does the same. Operations may share one.
    flag: str | None = None  # In a command's second row: the flag that selects this row.
    writes: bool = False  # It changes the wiki, its repository or its budget.
    destroys: bool = False  # It may overwrite or delete what is there.
    goes_out: bool = False  # It may use the network.
    free: bool = False  # It is not counted against the budget, and never refused by it.
    harmless: bool = False  # It is not meant for agents, yet they may run it unasked.
    # What only a person may do, worded to follow "this ...".
    persons_act: str | None = None
    # The flags that only a person may give. With none, `persons_act` applies to every call.
    persons_flags: tuple[str, ...] = ()

    @property
    def is_everyday(self) -> bool:
        """Whether an agent may run it unasked, so long as it gives none of `persons_flags`."""
        return self.users == "agents" or self.harmless

    @property
    def is_for_a_person_only(self) -> bool:
        return self.persons_act is not None and not self.persons_flags


_APPROVES = "approves a mass update"

OPERATIONS = (
    Operation("status", "agents", tool="status"),
    Operation("todo", "agents", tool="todo"),
    Operation("todo", "agents", tool="decline", flag="--decline", writes=True),
    Operation("survey", "agents", tool="survey"),
    Operation("ingest", "agents", tool="ingest", writes=True, goes_out=True),
    Operation("sources list", "agents", tool="sources"),
    Operation("sources outline", "agents", tool="sources"),
    Operation("sources remove", "agents", tool="change_source", writes=True, destroys=True),
    Operation("sources restore", "agents", tool="change_source", writes=True, destroys=True),
    Operation("sources refresh", "agents", tool="refresh", writes=True, goes_out=True),
    Operation("sources diff", "agents", tool="refresh"),
    Operation("sources retract", "agents", tool="change_source", writes=True, destroys=True),
    Operation("sources rebuild-index", "agents", tool="rebuild", writes=True),
    Operation("search", "agents", tool="search"),
    Operation("list", "agents", tool="list"),
    Operation("show", "agents", tool="show"),
    Operation("context", "agents", tool="context"),
    Operation("claims", "agents", tool="claims"),
    Operation("audit", "agents", tool="audit", writes=True),
    Operation(
        "audit",
        "people",
        flag="--judge",
        writes=True,
        goes_out=True,
        persons_act="runs a program as the second reader",
        persons_flags=("--judge",),
    ),
    Operation("new", "agents", tool="apply", writes=True),
    Operation("touch", "agents", tool="apply", writes=True, destroys=True),
    Operation("apply", "agents", tool="apply", writes=True, destroys=True),
    Operation("mv", "agents", tool="apply", writes=True, destroys=True),
    Operation("merge", "agents", tool="apply", writes=True, destroys=True),
    Operation("rm", "agents", tool="apply", writes=True, destroys=True),
    Operation("undo", "agents", tool="undo", writes=True, destroys=True),
    Operation("index rebuild", "agents", tool="rebuild", writes=True),
    Operation("lint", "agents", tool="lint"),
    Operation("lint", "agents", tool="fix", flag="--fix", writes=True, destroys=True),
    Operation(
        "publish",
        "agents",
        tool="publish",
        writes=True,
        destroys=True,
        goes_out=True,
        persons_act=_APPROVES,
        persons_flags=("--confirm",),
    ),
    Operation("sync", "agents", tool="sync", writes=True, goes_out=True),
    Operation("revert", "agents", tool="revert", writes=True, destroys=True),
    Operation("history", "agents", tool="history", goes_out=True),
    Operation("proposal list", "agents", tool="proposals", goes_out=True),
    Operation("proposal show", "agents", tool="proposals", goes_out=True),
    Operation(
        "proposal accept", "people", writes=True, goes_out=True, free=True, persons_act=_APPROVES
    ),
    Operation(
        "proposal reject",
        "people",
        writes=True,
        goes_out=True,
        free=True,
        persons_act="rejects a proposal",
    ),
    Operation("review", "people", tool="review", goes_out=True, harmless=True),
    Operation(
        "review",
        "people",
        flag="--mark-seen",
        writes=True,
        goes_out=True,
        persons_act="marks published work as read",
        persons_flags=("--mark-seen",),
    ),
    Operation(
        "correct",
        "people",
        writes=True,
        destroys=True,
        goes_out=True,
        free=True,
        persons_act="gives the owner's word on a claim",
    ),
    Operation("approve", "people", writes=True, free=True, persons_act=_APPROVES),
    Operation("serve", "people", free=True, persons_act="opens a way to approve changes"),
    Operation("serve", "people", flag="--read-only", free=True),
    Operation("export", "people", writes=True),
    Operation("budget status", "agents", tool="budget", free=True),
    Operation("budget start", "agents", tool="budget", writes=True, free=True),
    Operation(
        "budget extend", "people", writes=True, free=True, persons_act="extends the call budget"
    ),
    Operation("budget measure", "people", writes=True, free=True, harmless=True),
    Operation("budget report", "people", free=True, harmless=True),
    Operation("init", "set-up", writes=True),
    Operation("agent setup", "set-up", writes=True),
    # Not an everyday command, since it downloads whatever a cloned wiki's settings name.
    Operation("index embed", "set-up", writes=True, goes_out=True),
    Operation("git-hook install", "set-up", writes=True, free=True),
    Operation("git-hook run", "set-up", free=True),
    Operation("verify", "set-up", free=True, harmless=True),
    Operation("hook", "set-up", free=True),
    Operation("mcp", "set-up", free=True),
)


def operations_of(command: str) -> list[Operation]:
    """The rows of a command or subcommand. For a group such as "budget", all its subcommands'."""
    return [each for each in OPERATIONS if f"{each.command} ".startswith(f"{command} ")]


def operations_of_tool(tool: str) -> list[Operation]:
    return [each for each in OPERATIONS if each.tool == tool]


def command_of_tool(tool: str) -> str | None:
    """The command that a call of an MCP tool is logged as, when its arguments are not known."""
    commands = [each.command for each in operations_of_tool(tool)]
    return tool if tool in commands else next(iter(commands), None)


def is_free(command: str) -> bool:
    """Whether the budget ignores this command. An unknown subcommand costs what its group does."""
    operations = operations_of(command) or operations_of(command.partition(" ")[0])
    return bool(operations) and all(each.free for each in operations)


# The first words, such as "sources".
COMMANDS = tuple(dict.fromkeys(each.command.partition(" ")[0] for each in OPERATIONS))
MCP_TOOLS = tuple(dict.fromkeys(each.tool for each in OPERATIONS if each.tool))
