"""The three pages of `--help`: for the program, for a group of commands, and for one command."""

import inspect
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from accord.interfaces.catalog import TOPICS, load_group
from accord.interfaces.cli.flags import flags_of, shared_flags, usage
from accord.interfaces.cli.terminal import styled
from accord.interfaces.cli.wording import gist, in_command_words
from accord.operations import Operation

WIDTH = 100
_WORDS = (
    "The target is the branch that work lands on. `check` looks for collisions; `checks` are your tests. "
    "The operator is you, as opposed to an agent."
)


def overview(*, in_full: bool) -> str:
    sections = [_section(topic, ((word, each.summary) for word, each in TOPICS[topic].items())) for topic in TOPICS]
    names = ((topic, ", ".join(groups)) for topic, groups in list(TOPICS.items())[1:])
    return _page(
        ["Warn coding agents of collisions in one Git repository, and land only what passes its tests."],
        ["usage: accord [-C DIR] [--db FILE|URL] [--json] COMMAND"],
        *(sections if in_full else [sections[0], _section("More commands", names)]),
        _paragraph(_WORDS),
        ["Next: accord COMMAND --help, accord help --all, or accord demo to see it at work."],
    )


def group_help(word: str, operations: Mapping[str, Operation]) -> str:
    rows = ((name, gist(each)) for name, each in operations.items())
    return _page([f"usage: accord {word} COMMAND"], _section("commands", rows), ["Each has its own --help."])


def command_help(operation: Operation) -> str:
    flags = flags_of(operation)
    shared = ((f"{each.spelling} {each.value_name}".strip(), each.description) for each in shared_flags(flags))
    related = [name for name in load_group(operation.command.split()[0]) if name.startswith(f"{operation.command} ")]
    prose = (inspect.getdoc(operation.function) or "").partition("\nArgs:\n")[0].strip()
    return _page(
        [f"usage: {usage(operation)}"],
        *(_paragraph(each) for each in in_command_words(prose).split("\n\n")),
        _section("arguments", ((each.synopsis, each.description) for each in flags if each.is_positional)),
        _section("options", ((each.synopsis, each.description) for each in flags if not each.is_positional)),
        _section("for every command", shared),
        _paragraph(f"See also: {', '.join(related)}." if related else ""),
    )


def _page(*parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in parts)))


def _paragraph(text: str) -> list[str]:
    """One that is indented is an example, and keeps its lines."""
    return text.splitlines() if text.startswith(" ") else _wrapped(text, "")


def _section(heading: str, rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    if listed := list(rows):
        yield styled(f"{heading}:", "bold")
        width = max(len(name) for name, _ in listed)
        for name, text in listed:
            yield from _wrapped(text, f"  {name:{width}}  ")


def _wrapped(text: str, lead: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)
