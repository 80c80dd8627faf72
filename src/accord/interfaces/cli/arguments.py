"""Derive a command's flags from its operation's parameters."""

import argparse
import inspect
from collections.abc import Iterator
from typing import Annotated, Any, NoReturn, get_args, get_origin

import msgspec

from accord.errors import AccordError, Code, did_you_mean
from accord.operations import Operation

_SHORT_FLAGS = {
    "from_agent_id": ("from", "agent"),
    "to_agent_id": ("to",),
    "capabilities": ("capability",),
    "dependencies": ("depends-on",),
    "git_ref": ("ref",),
    "base_ref": ("base",),
}


class Parser(argparse.ArgumentParser):
    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        places = [
            _placeholder(each) for name in operation.positional for each in operation.parameters if each.name == name
        ]
        super().__init__(
            prog=f"accord {operation.command}",
            usage=" ".join(["%(prog)s [options]", *places]),
            description=operation.description.replace("%", "%%"),
            allow_abbrev=False,
            # With no width given, each new flag imports `shutil` to ask the terminal.
            formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=32, width=100),
        )
        self.flags = ["--json", "--db"]
        self.add_argument("words", nargs="*", default=[], help=argparse.SUPPRESS)
        for parameter in operation.parameters:
            self._add_parameter(parameter)
        shared = self.add_argument_group("for every command")
        shared.add_argument("-C", dest="directory", metavar="DIR", help="Run as if started in DIR.")
        shared.add_argument("--db", metavar="FILE", help="Use this store. Default: ACCORD_DB, then the repository's.")
        if "--agent" not in self._option_string_actions:
            shared.add_argument("--agent", dest="_agent_id", metavar="AGENT", help="Act as this agent.")
        shared.add_argument("--json", action="store_true", help="Print one JSON object.")

    def error(self, message: str) -> NoReturn:
        hints = [f"`{self.prog} --help` lists the options."]
        if unknown := message.partition("unrecognized arguments: --")[2]:
            hints.insert(0, did_you_mean(f"--{unknown.split()[0].partition('=')[0]}", self.flags))
        raise AccordError(Code.INVALID_INPUT, f"{message[0].upper()}{message[1:]}.", *hints)

    def read(self, argv: list[str]) -> tuple[argparse.Namespace, dict[str, Any]]:
        """The options that every command shares, and the operation's own arguments."""
        end = argv.index("--") if "--" in argv else len(argv)
        options = self.parse_intermixed_args(argv[:end])
        arguments = {each.name: getattr(options, f"_{each.name}") for each in self.operation.parameters}
        arguments["agent_id"] = getattr(options, "_agent_id", None)
        words = [*options.words, *argv[end + 1 :]]
        for name in self.operation.positional:
            parameter = next(each for each in self.operation.parameters if each.name == name)
            if words and list in _types(parameter):
                arguments[name], words = [*(arguments[name] or ()), *words], []
            elif words and arguments[name] is None:
                arguments[name] = words.pop(0)
        if words:
            self.error(f"`{words[0]}` was not expected. Text with spaces needs quotes")
        return options, arguments

    def _add_parameter(self, parameter: inspect.Parameter) -> None:
        types = _types(parameter)
        taken = {each.name.replace("_", "-") for each in self.operation.parameters if each is not parameter}
        flag, *aliases = (f"--{name}" for name in dict.fromkeys(_spellings(parameter)) if name not in taken)
        options: dict[str, Any] = {"dest": f"_{parameter.name}", "default": None}
        if types == {bool}:
            options["action"] = argparse.BooleanOptionalAction if parameter.default else "store_true"
        else:
            options["action"] = "append" if list in types else "store"
            options["metavar"] = "SCOPE" if flag == "--scope" else flag.split("-")[-1].upper()
            options["type"] = _json_object if types == {dict} else _text_or_object if dict in types else str
        self.flags.append(flag)
        self.add_argument(flag, help=self._help(parameter).replace("%", "%%"), **options)
        if aliases:
            self.add_argument(*aliases, help=argparse.SUPPRESS, **options)

    def _help(self, parameter: inspect.Parameter) -> str:
        text = self.operation.describe(parameter)
        if parameter.default is parameter.empty:
            return f"{text} Required."
        if list in _types(parameter) and parameter.name not in self.operation.positional:
            return f"{text} Repeatable."
        return f"{text} Default: {parameter.default}." if parameter.default else text


def _spellings(parameter: inspect.Parameter) -> Iterator[str]:
    """The usual flag first, such as `--agent` or `--scope`; the parameter's own name always works too."""
    name = parameter.name.replace("_", "-")
    yield from _SHORT_FLAGS.get(parameter.name, ())
    yield name.removesuffix("s") if list in _types(parameter) else name.removesuffix("-id")
    yield name


def _placeholder(parameter: inspect.Parameter) -> str:
    name = parameter.name.removesuffix("_id").upper()
    name = f"{name.removesuffix('S')}..." if list in _types(parameter) else name
    return name if parameter.default is parameter.empty else f"[{name}]"


def _types(parameter: inspect.Parameter) -> set[object]:
    """The plain types anywhere in an annotation, with a record counted as a dict."""
    found: set[object] = set()
    pending = [parameter.annotation]
    while pending:
        annotation = pending.pop()
        origin, inner = get_origin(annotation), get_args(annotation)
        if origin is dict or (isinstance(annotation, type) and issubclass(annotation, msgspec.Struct)):
            found.add(dict)
            continue
        pending += inner[:1] if origin is Annotated else inner
        found.add(origin or annotation)
    return found & {bool, str, int, list, dict}


def _json_object(text: str) -> object:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f'expected a JSON object such as {{"key": "value"}} ({error})') from None


def _text_or_object(text: str) -> object:
    return _json_object(text) if text.startswith("{") else text
