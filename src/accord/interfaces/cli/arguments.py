"""Read a command line into an operation's arguments."""

import argparse
from functools import partial
from typing import Any, NoReturn

import msgspec

from accord.errors import AccordError, Code, did_you_mean
from accord.interfaces.cli.flags import Flag, flags_of, shared_flags, usage
from accord.operations import Operation

_SHARED_PLACES = {"-C": "directory", "--db": "db", "--agent": "_agent_id", "--json": "json"}


class Parser(argparse.ArgumentParser):
    def __init__(self, operation: Operation) -> None:
        super().__init__(
            prog=f"accord {operation.command}",
            usage="",  # Or it would be worked out for every call.
            allow_abbrev=False,
            # With no width given, each new flag imports `shutil` to ask the terminal.
            formatter_class=partial(argparse.HelpFormatter, width=100),
        )
        self.operation = operation
        self.flags = flags_of(operation)
        self.add_argument("words", nargs="*", default=[])
        for flag in self.flags:
            self._add(flag)
        for each in shared_flags(self.flags):
            action = "store" if each.value_name else "store_true"
            self.add_argument(each.spelling, dest=_SHARED_PLACES[each.spelling], action=action)

    def format_help(self) -> str:
        from accord.interfaces.cli.help import command_help

        return f"{command_help(self.operation)}\n"

    def error(self, message: str) -> NoReturn:
        hints = [f"`{self.prog} --help` lists the options."]
        if message.startswith("unrecognized") and "argv" in self.operation.positional:
            hints.insert(0, f"A command with options of its own goes after `--`: {usage(self.operation)}")
        elif unknown := message.partition("unrecognized arguments: --")[2]:
            known = [each.spelling for each in self.flags] + [each.spelling for each in shared_flags(self.flags)]
            hints.insert(0, did_you_mean(f"--{unknown.split()[0].partition('=')[0]}", known))
        raise AccordError(Code.INVALID_INPUT, f"{message[0].upper()}{message[1:]}.", *hints)

    def read(self, argv: list[str]) -> tuple[argparse.Namespace, dict[str, Any]]:
        """The options that every command shares, and the operation's own arguments."""
        end = argv.index("--") if "--" in argv else len(argv)
        options = self.parse_intermixed_args(argv[:end])
        arguments = {each.name: getattr(options, f"_{each.name}") for each in self.flags}
        arguments["agent_id"] = getattr(options, "_agent_id", None)
        words = [*options.words, *argv[end + 1 :]]
        for flag in (each for each in self.flags if each.is_positional):
            if words and flag.is_list:
                arguments[flag.name], words = [*(arguments[flag.name] or ()), *words], []
            elif words and arguments[flag.name] is None:
                if "argv" in self.operation.positional and not options.words:
                    continue  # All that follows `--` is the command: `-- go test` names no check `go`.
                arguments[flag.name] = words.pop(0)
        if words:
            self.error(f"`{words[0]}` was not expected. Text with spaces needs quotes")
        return options, arguments

    def require_complete(self, arguments: dict[str, Any]) -> None:
        """The operation would refuse too, but by its parameters' names, which a person has never typed."""
        if missing := [each for each in self.flags if each.is_required and arguments[each.name] is None]:
            names = [each.value_name if each.is_positional else each.spelling for each in missing]
            hints = [f"{name}: {flag.description}" for name, flag in zip(names, missing, strict=True)]
            message = f"Missing {' and '.join(f'`{name}`' for name in names)}."
            raise AccordError(Code.INVALID_INPUT, message, *hints, f"Write: {usage(self.operation)}")

    def _add(self, flag: Flag) -> None:
        options: dict[str, Any] = {"dest": f"_{flag.name}", "default": None}
        if flag.is_switch:
            options["action"] = argparse.BooleanOptionalAction if flag.default else "store_true"
        else:
            options["action"] = "append" if flag.is_list else "store"
            options["type"] = _json_object if flag.types == {dict} else _text_or_object if dict in flag.types else str
        for spelling in flag.spellings:
            self.add_argument(spelling, **options)


def _json_object(text: str) -> object:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise argparse.ArgumentTypeError(f'expected a JSON object such as {{"key": "value"}} ({error})') from None


def _text_or_object(text: str) -> object:
    return _json_object(text) if text.startswith("{") else text
