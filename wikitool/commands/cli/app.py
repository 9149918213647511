"""What every command shares: the common options, the wiki, and how a result is printed."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import click

from wikitool.commands.cli.output import progress, report_waiting, write
from wikitool.errors import WikiError
from wikitool.result import Result
from wikitool.wording import compact, text_of

if TYPE_CHECKING:
    from wikitool.commands.calls import Call, Reply
    from wikitool.wiki.handle import WikiHandle

_LONGEST_INPUT = 64 * 2**20
_SAVE_IT = "save it as UTF-8"


class App:
    """One run of the command line."""

    call: "Call"

    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.start = "."
        self.session: str | None = None
        self.as_json = False
        # A command may word its result in another way than the usual.
        self.render: Callable[[Any], str] = text_of
        # What a command goes on to do once its answer is out, as a server does.
        self.afterwards: Callable[[], None] | None = None

    @property
    def wiki(self) -> "WikiHandle":
        return self.call.wiki

    def answer(self, command: str, operation: Callable[[], Result], needs_wiki: bool = True) -> int:
        from wikitool.commands.calls import Call
        from wikitool.run_budget.sessions import identify_caller
        from wikitool.wiki.handle import WikiHandle
        from wikitool.wiki.parallel import on_progress
        from wikitool.wiki.state import on_long_wait

        on_long_wait.set(report_waiting)
        on_progress.set(lambda done, total: progress(done, total, "pages") if sys.stderr else None)
        at_terminal = bool(sys.stdin and sys.stdin.isatty())
        self.call = Call(
            command,
            lambda: WikiHandle.find(self.start),
            lambda: identify_caller(self.session, at_terminal=at_terminal),
        )
        self.call.depends_on(ascii(self.arguments).encode())
        reply, (output, remarks) = self.call.answer(operation, self._output_and_remarks, needs_wiki)
        write(output, sys.stdout, is_data=self.as_json)
        write(remarks, sys.stderr)
        if self.afterwards and not reply.error:
            self.afterwards()
        return reply.exit_code

    def _output_and_remarks(self, reply: "Reply") -> tuple[str, str]:
        if self.as_json:
            return compact(reply.as_json()), ""
        return self.render(reply.result) if reply.result else "", reply.remarks()

    def reject(self, error: click.UsageError, commands: Sequence[str]) -> int:
        """Bad usage is a call too. Parsing stopped early, so read the common options by hand."""
        words = self.arguments
        self.as_json = self.as_json or "--json" in words
        for word, following in zip(words, [*words[1:], ""], strict=True):
            if word.startswith("-C"):
                self.start = word[2:] or following or "."
            elif word.partition("=")[0] == "--session":
                self.session = word.partition("=")[2] or following
        path = error.ctx.command_path if error.ctx else "wikitool"
        command = next((word for word in words if word in commands), "unknown")
        path = f"wikitool {command}" if path == "wikitool" and command in commands else path
        refusal = WikiError("bad-usage", error.format_message(), f"see `{path} --help`")
        return self.refuse(path.partition(" ")[2] or command, refusal)

    def refuse(self, command: str, error: WikiError) -> int:
        def fail() -> NoReturn:
            raise error

        return self.answer(command, fail, needs_wiki=False)

    def read_bytes(self, most: int) -> bytes:
        data = sys.stdin.buffer.read(most) if sys.stdin else b""
        self.call.depends_on(data)
        return data

    def read_text(self, name: str) -> str:
        """A file, or standard input for `-`, in UTF-8 or in the UTF-16 that PowerShell writes."""
        if name == "-":
            data = self.read_bytes(_LONGEST_INPUT + 1)
        else:
            with open(name, "rb") as file:
                data = file.read(_LONGEST_INPUT + 1)
            self.call.depends_on(data)
        label = "standard input" if name == "-" else name
        if len(data) > _LONGEST_INPUT:
            hint = "split it; a page may hold up to [limits] page_bytes"
            raise WikiError("too-large", f"{label} is larger than {_LONGEST_INPUT} bytes", hint)
        try:
            # This tells the forms of Unicode apart. Text that goes into pages is never guessed.
            text = data.decode(json.detect_encoding(data))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise WikiError("bad-text", f"{label}:{line}: is not UTF-8", _SAVE_IT) from None
        if "\0" in text:
            raise WikiError("bad-text", f"{label} holds NUL bytes, so it is no text", _SAVE_IT)
        return text.replace("\r\n", "\n")


def common_options() -> list[click.Parameter]:
    """The options that may go before or after the command."""

    def keep(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value and context.obj:
            setattr(context.obj, str(option.name), value)

    shared: dict[str, Any] = {"callback": keep, "expose_value": False}
    return [
        click.Option(
            ["-C", "start"], type=click.Path(), metavar="DIR", help="Use the wiki at DIR.", **shared
        ),
        click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.", **shared),
        click.Option(["--session"], metavar="ID", help="Count the call in this session.", **shared),
    ]


class Operation(click.Command):
    """A command whose function takes the `App` and returns a result.

    An option has the name of the operation's parameter, so most are handed on as `**options`.
    The function imports its operation itself, since `--help` loads every command.
    """

    needs_wiki = True

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += common_options()

    def invoke(self, ctx: click.Context) -> int:
        from wikitool.agents.codex_guard import refuse_a_persons_act

        app: App = ctx.obj
        command = ctx.command_path.partition(" ")[2]

        def operation() -> Result:
            self._check_text(ctx)
            refuse_a_persons_act(command, self._flags_given(ctx), app.start)
            assert self.callback
            result: Result = self.callback(app, **ctx.params)
            return result

        return app.answer(command, operation, self.needs_wiki)

    def _flags_given(self, context: click.Context) -> set[str]:
        typed = click.core.ParameterSource.COMMANDLINE
        return {
            flag
            for option in self.params
            if context.get_parameter_source(str(option.name)) is typed
            for flag in option.opts
        }

    def _check_text(self, context: click.Context) -> None:
        """A file's name may be any bytes; other arguments end up in pages, and must be text."""
        for option in self.params:
            value = context.params.get(str(option.name))
            for each in value if isinstance(value, tuple) else (value,):
                is_text = isinstance(each, str) and not isinstance(option.type, click.Path)
                if is_text and any("\ud800" <= character <= "\udfff" for character in each):
                    hint = "use a UTF-8 terminal, or `wikitool apply`"
                    raise WikiError("bad-text", f"{each!r} is not UTF-8", hint)


class Standalone(Operation):
    """An operation that also works where there is no wiki."""

    needs_wiki = False


class Group(click.Group):
    command_class = Operation

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += common_options()


dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show what would change, and write nothing."
)


def complete_page(context: click.Context, _: click.Parameter, start: str) -> list[str]:
    from wikitool.page.names import fold, stem
    from wikitool.wiki.handle import WikiHandle

    try:
        names = map(stem, WikiHandle.find().snapshot().roles.pages)
    except (WikiError, OSError):
        return []
    return [name for name in names if fold(name).startswith(fold(start))]
