"""How an operation's parameters are spelt on the command line: for the parser, the help and completion alike."""

import inspect
from collections.abc import Iterator
from enum import Enum
from typing import Annotated, Literal, NamedTuple, get_args, get_origin

import msgspec

from accord.operations import Operation

_SHORT_FLAGS = {
    "from_agent_id": ("from", "agent"),
    "to_agent_id": ("to",),
    "capabilities": ("capability",),
    "dependencies": ("depends-on",),
    "git_ref": ("ref",),
    "base_ref": ("base",),
}
_VALUE_NAMES = {"--depends-on": "ID", "--from": "AGENT", "--to": "AGENT", "--timeout": "SECONDS", "--argv": "COMMAND"}


class SharedFlag(NamedTuple):
    spelling: str
    value_name: str
    description: str


SHARED_FLAGS = (
    SharedFlag("-C", "DIR", "Run as if started in DIR."),
    SharedFlag("--db", "FILE|URL", "Use this store. Default: ACCORD_DB, then the repository's."),
    SharedFlag("--agent", "AGENT", "Act as this agent."),
    SharedFlag("--json", "", "Print one JSON object."),
)


class Flag:
    """Every parameter has one, even a parameter that is usually given by its position."""

    def __init__(self, operation: Operation, parameter: inspect.Parameter) -> None:
        self._operation = operation
        self._parameter = parameter
        self.name = parameter.name
        self.is_required = parameter.default is parameter.empty
        self.default = None if self.is_required else parameter.default
        self.is_positional = parameter.name in operation.positional
        self.types = {origin for origin, _ in _parts(parameter.annotation)} & {bool, str, int, list, dict}
        self.is_switch = self.types == {bool}
        self.is_list = list in self.types
        taken = {each.name.replace("_", "-") for each in operation.parameters if each is not parameter}
        self.spellings = [f"--{name}" for name in dict.fromkeys(self._names()) if name not in taken]

    @property
    def spelling(self) -> str:
        """The one to show. A switch that is on by default can only be turned off."""
        return f"--no-{self.spellings[0][2:]}" if self.is_switch and self.default else self.spellings[0]

    @property
    def choices(self) -> list[str]:
        return [str(choice) for _, choices in _parts(self._parameter.annotation) for choice in choices]

    @property
    def value_name(self) -> str:
        if self.spelling in _VALUE_NAMES:
            return _VALUE_NAMES[self.spelling]
        is_count = self.types == {int} and not self.name.endswith(("_id", "_seconds"))
        return "N" if is_count else self.spelling.split("-")[-1].upper()

    @property
    def synopsis(self) -> str:
        """Such as `SIDE...`, `--reason REASON` or `--dry-run`."""
        if self.is_positional:
            return f"{self.value_name}..." if self.is_list else self.value_name
        return self.spelling if self.is_switch else f"{self.spelling} {self.value_name}"

    @property
    def description(self) -> str:
        text = self._operation.describe(self._parameter)
        if self.is_switch:
            return f"Turn off this default: {text[:1].lower()}{text[1:]}" if self.default else text
        if not all(choice in text for choice in self.choices):
            text += f" One of: {', '.join(self.choices)}."
        if self.is_list and not self.is_positional:
            text += " Repeatable."
        return f"{text} Default: {self.default}." if self.default else text

    def _names(self) -> Iterator[str]:
        """The usual one first, such as `agent` or `scope`; the parameter's own name always works too."""
        name = self.name.replace("_", "-")
        yield from _SHORT_FLAGS.get(self.name, ())
        yield name.removesuffix("s") if self.is_list else name.removesuffix("-id")
        yield name


def flags_of(operation: Operation) -> list[Flag]:
    """Those that are given by position come first, in their order."""
    by_name = {each.name: Flag(operation, each) for each in operation.parameters}
    return [by_name[name] for name in dict.fromkeys([*operation.positional, *by_name])]


def shared_flags(flags: list[Flag]) -> list[SharedFlag]:
    """Less any that the operation has a meaning of its own for."""
    own = {spelling for flag in flags for spelling in flag.spellings}
    return [each for each in SHARED_FLAGS if each.spelling not in own]


def usage(operation: Operation) -> str:
    """The command, with its positions and its required flags."""
    words = ["accord", operation.command]
    for flag in flags_of(operation):
        if flag.is_required:
            words.append(f"-- {flag.synopsis}" if flag.name == "argv" else flag.synopsis)
        elif flag.is_positional:
            words.append(f"[{flag.synopsis}]")
    return " ".join(words)


def _parts(annotation: object) -> Iterator[tuple[object, tuple[object, ...]]]:
    """Each type anywhere in an annotation, with the values that it is limited to. A record counts as a dict."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is dict or (isinstance(annotation, type) and issubclass(annotation, msgspec.Struct)):
        yield dict, ()
    elif origin is Literal:
        yield str, inner
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        yield str, tuple(each.value for each in annotation)
    else:
        yield origin or annotation, ()
        for each in inner[:1] if origin is Annotated else inner:
            yield from _parts(each)
