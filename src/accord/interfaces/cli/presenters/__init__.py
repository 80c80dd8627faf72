"""Results as a person reads them. A presenter takes the same data that `--json` prints, and gives lines."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

import msgspec

from accord.interfaces.cli.presenters.layout import outline
from accord.interfaces.cli.terminal import printable

Presenter = Callable[[Any], Iterable[str]]

_MODULES = ("findings", "coordination", "landing", "board", "workspaces", "clients", "sessions", "teams")


def present(command: str, result: object) -> str:
    presenters: dict[str, Presenter] = {}
    for module in _MODULES:
        presenters |= import_module(f"{__name__}.{module}").PRESENTERS
    return "\n".join(presenters.get(command, outline)(_made_printable(msgspec.to_builtins(result))))


def _made_printable(data: Any) -> Any:
    if isinstance(data, dict):
        return {printable(key): _made_printable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_made_printable(item) for item in data]
    return printable(data) if isinstance(data, str) else data
