"""Operations are described for agents first. A person wants less of it, and commands in place of tools."""

import re

from accord.interfaces.catalog import GROUPS, load_group
from accord.operations import Operation


def gist(operation: Operation) -> str:
    return in_command_words(operation.summary.partition(". ")[0].removesuffix("."))


def in_command_words(text: str) -> str:
    return re.sub(r"\b([Cc])all ([a-z]+_[a-z_]+)\b", _as_command, text)


def _as_command(call: re.Match[str]) -> str:
    for word in ("task", *GROUPS):  # Most such hints are about tasks, and each group takes time to load.
        for operation in load_group(word).values():
            if operation.tool == call[2]:
                return f"{'Run' if call[1] == 'C' else 'run'} `accord {operation.command}`"
    return call[0]
