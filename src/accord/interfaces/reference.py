"""Write the manual's reference page from the registry: `python3 dev.py docs`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from accord.interfaces.catalog import TOPICS, load_group
from accord.interfaces.cli.flags import SHARED_FLAGS, flags_of, usage
from accord.interfaces.cli.wording import gist
from accord.interfaces.http.routes import route_of
from accord.interfaces.mcp.server import CORE_TOOLS
from accord.operations import Operation

_INTRODUCTION = """\
<!-- `python3 dev.py docs` writes this page. To change it, change an operation's signature or docstring. -->

# Reference

Every command, with its MCP tool and HTTP route. `accord COMMAND --help` describes each flag, and
[Interfaces](interfaces.md) the results and errors. A flag marked … can be repeated. A tool marked ● is one of
`accord mcp --tools core`. Every command also takes {shared}.
"""


def reference() -> str:
    shared = ", ".join(f"`{f'{each.spelling} {each.value_name}'.strip()}`" for each in SHARED_FLAGS)
    return "\n".join([_INTRODUCTION.format(shared=shared), *(line for topic in TOPICS for line in _section(topic))])


def _section(topic: str) -> Iterator[str]:
    yield f"## {topic}\n\n| Command and flags | Does | MCP tool and HTTP route |\n|---|---|---|"
    for word in TOPICS[topic]:
        for _, operation in sorted(load_group(word).items()):
            cells = (_command(operation), gist(operation), "<br>".join(_other_ways(operation)))
            yield "| {} | {} | {} |".format(*(cell.replace("|", "\\|") for cell in cells))
    yield ""


def _command(operation: Operation) -> str:
    optional = [each for each in flags_of(operation) if not (each.is_positional or each.is_required)]
    flags = " ".join(
        f"`{' '.join(filter(None, (each.spelling, '|'.join(each.choices))))}`{'…' * each.is_list}"
        for each in optional
        if each.name != "agent_id"
    )
    return "<br>".join(filter(None, (f"**`{usage(operation).removeprefix('accord ')}`**", flags)))


def _other_ways(operation: Operation) -> Iterator[str]:
    if operation.tool:
        yield f"`{operation.tool}`{' ●' * (operation.tool in CORE_TOOLS)}"
    if not operation.local:
        route = route_of(operation)
        yield f"`{route.method} {route.path}`"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8")
