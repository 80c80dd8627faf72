"""The registry. A typed function with a docstring is a command, a tool and a route, with one validation."""

import inspect
import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from accord.errors import AccordError, Code, as_accord_errors, did_you_mean, in_plain_words

E = TypeVar("E", bound=StrEnum)
F = TypeVar("F", bound=Callable[..., Any])

MAX_REQUEST_BYTES = 2**20
MAX_NESTING = 32

Name = Annotated[str, Meta(pattern=r"\S", max_length=1024)]
Line = Annotated[str, Meta(pattern=r"\S", max_length=2000)]
Text = Annotated[str, Meta(pattern=r"\S", max_length=20_000)]
Prose = Annotated[str, Meta(max_length=20_000)]  # May be empty.
Offset = Annotated[int, Meta(ge=0, le=2**31, description="Skip this many, to page.")]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most to return.")]

REGISTRY: dict[str, "Operation"] = {}


class Operation:
    """The function takes a `Context`, then its parameters. The docstring's `name: text` lines describe them."""

    def __init__(
        self,
        function: Callable[..., Any],
        command: str,
        tool: str | None,
        positional: tuple[str, ...],
        not_for_agents: tuple[str, ...],
        for_agents: bool,
        read_only: bool,
        local: bool,
        is_yes: Callable[[Any], bool],
    ) -> None:
        self.function = function
        self.command = command
        self.tool = tool
        self.positional = positional
        self.not_for_agents = not_for_agents
        self.is_for_agents = for_agents or tool is not None
        self.read_only = read_only
        self.local = local
        self.is_yes = is_yes

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def shape(self) -> type[msgspec.Struct]:
        fields = [
            (each.name, each.annotation, msgspec.NODEFAULT if each.default is each.empty else each.default)
            for each in self.parameters
        ]
        return msgspec.defstruct("Arguments", fields, kw_only=True)

    @property
    def description(self) -> str:
        return " ".join(self._documentation[0].split())

    @property
    def summary(self) -> str:
        return self._documentation[0].partition("\n")[0]

    def default_of(self, name: str) -> object:
        return next(each.default for each in self.parameters if each.name == name)

    def describe(self, parameter: inspect.Parameter) -> str:
        """From the docstring or else, for a parameter that many operations share, from its type."""
        described = re.search(rf"^    {parameter.name}: (.*(?:\n        .*)*)", self._documentation[1], re.MULTILINE)
        if described:
            return " ".join(described[1].split())
        notes = getattr(parameter.annotation, "__metadata__", ())
        return next((note.description for note in notes if note.description), "")

    @cached_property
    def _optional(self) -> set[str]:
        return {each.name for each in self.parameters if each.default is not each.empty}

    @cached_property
    def _documentation(self) -> tuple[str, str]:
        prose, _, arguments = (inspect.getdoc(self.function) or "").partition("\nArgs:\n")
        return prose.strip(), arguments

    def call(self, context: Any, arguments: Mapping[str, Any]) -> Any:
        """Raises only `AccordError`, whatever goes wrong."""
        validated = self.read(context, arguments)
        with as_accord_errors():
            return self.function(context, **msgspec.structs.asdict(validated))

    def read(self, context: Any, arguments: Mapping[str, Any]) -> msgspec.Struct:
        return self._validate(self._present(context, arguments))

    def _present(self, context: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Models send null or "" for what they mean to leave out, and their name whether it is asked for or not."""
        present = {
            name: [_without_nulls(item) for item in value] if isinstance(value, list) else value
            for name, value in arguments.items()
            if value is not None and not (value == "" and name in self._optional and name != "agent_id")
        }
        agent = present.pop("agent_id", None) if "agent_id" not in self.shape.__struct_fields__ else None
        if agent and not context.caller.is_proven:
            context.caller = context.caller._replace(agent=str(agent), is_operator=False)
        return present

    def _validate(self, arguments: dict[str, Any]) -> msgspec.Struct:
        names = self.shape.__struct_fields__
        for unknown in arguments.keys() - names:
            hint = did_you_mean(unknown, names) if names else "It takes none."
            raise AccordError(Code.INVALID_INPUT, f"`{unknown}` is not a parameter.", hint)
        if checked_size(arguments, depth=0) > MAX_REQUEST_BYTES:
            raise AccordError(Code.RESOURCE_LIMIT, "The request is over 1 MiB.", "Send a summary, and name the file.")
        try:
            return msgspec.convert(arguments, self.shape, strict=False)
        except msgspec.ValidationError as error:
            raise self._explain(in_plain_words(error)) from None

    def _explain(self, problem: str) -> AccordError:
        named = re.search(r"at `(\w+)|Missing `(\w+)`$", problem)
        name = named and (named[1] or named[2])
        hints = [f"`{each.name}`: {self.describe(each)}" for each in self.parameters if each.name == name]
        code = Code.RESOURCE_LIMIT if "of length <=" in problem else Code.INVALID_INPUT
        return AccordError(code, f"{problem}.", *hints)


def operation(
    command: str,
    *,
    tool: str | None = None,
    positional: tuple[str, ...] = (),
    not_for_agents: tuple[str, ...] = (),
    for_agents: bool = False,
    read_only: bool = False,
    local: bool = False,
    is_yes: Callable[[Any], bool] = lambda _result: True,
) -> Callable[[F], F]:
    """Register a function. A result that is not `is_yes` exits with 1.

    An agent's token can call it if it has a `tool` or is `for_agents`, less the parameters that are `not_for_agents`.
    A `local` one takes over its terminal or process, or acts on its user's own set-up, so it has no HTTP route.
    """

    def register(function: F) -> F:
        REGISTRY[command] = Operation(
            function, command, tool, positional, not_for_agents, for_agents, read_only, local, is_yes
        )
        return function

    return register


def choose(choices: type[E], word: str) -> E:
    """A status, in any case. A misspelt one is an error, where an empty list would read as "nothing there"."""
    try:
        return choices[word.strip().upper()]
    except KeyError:
        hint = did_you_mean(word.upper() if next(iter(choices)).isupper() else word.lower(), map(str, choices))
        raise AccordError(Code.INVALID_INPUT, f"`{word}` is not a status.", hint) from None


def _without_nulls(item: object) -> object:
    return {name: value for name, value in item.items() if value is not None} if isinstance(item, dict) else item


def checked_size(value: object, depth: int) -> int:
    """Also refuses text that a database or a command line could not take."""
    if depth > MAX_NESTING:
        raise AccordError(Code.RESOURCE_LIMIT, f"The request nests over {MAX_NESTING} deep.", "Flatten it.")
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return sum(checked_size(item, depth + 1) + 1 for item in value)
    if isinstance(value, str) and "\0" not in value:
        try:
            return len(value.encode())
        except UnicodeEncodeError:
            pass
    elif not isinstance(value, str):
        return 8
    raise AccordError(Code.INVALID_INPUT, f"{value[:60]!r} holds bytes that are not text.", "Send UTF-8 with no NUL.")
