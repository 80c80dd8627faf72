"""The orders in which formatters put imports. Each takes the text of a statement, or of one name in a statement."""

import re
import sys
from collections.abc import Callable
from typing import Any

Collation = Callable[[bytes], tuple[Any, ...]]

_PYTHON_IMPORT = re.compile(rb"(from|import)\s+(\.*)(\w*)([\w.]*)")
_QUOTED = re.compile(rb"""["']([^"']*)""")
_RUST_PLACES = {b"self": -3, b"super": -2, b"crate": -1, b"*": 3, b"{": 4}


def by_code(text: bytes) -> tuple[Any, ...]:
    """Java's static imports go first."""
    return not text.startswith(b"import static "), text.rstrip(b";")


def by_letter(text: bytes) -> tuple[Any, ...]:
    """Python's `import` goes before its `from`."""
    return text.startswith(b"from "), text.lower()


def by_path(text: bytes) -> tuple[Any, ...]:
    """As gofmt has it."""
    return (quoted[1] if (quoted := _QUOTED.search(text)) else text,)


def goimports(text: bytes) -> tuple[Any, ...]:
    return go_section(text), *by_path(text)


def go_section(text: bytes) -> int:
    """The standard library, then what starts with a host's name."""
    return b"." in by_path(text)[0].partition(b"/")[0]


def isort(text: bytes) -> tuple[Any, ...]:
    if statement := _PYTHON_IMPORT.match(text):
        keyword, dots, package, rest = statement.groups()
        return python_section(text), keyword == b"from", -len(dots), (package + rest).lower()
    name = text.partition(b" ")[0]
    return not (name.isupper() and len(name) > 1), not name[:1].isupper(), name.lower()


def python_section(text: bytes) -> int:
    """The future, the standard library, other packages, then relative imports."""
    if not (statement := _PYTHON_IMPORT.match(text)):
        return 0
    package = statement[3].decode()
    return 3 if statement[2] else 0 if package == "__future__" else 1 if package in sys.stdlib_module_names else 2


def rustfmt_2021(text: bytes) -> tuple[Any, ...]:
    """Modules and functions, then types, then constants."""
    return tuple((_RUST_PLACES.get(step, step[:1].isupper() + step.isupper()), step) for step in _rust_steps(text))


def rustfmt_2024(text: bytes) -> tuple[Any, ...]:
    return tuple((_RUST_PLACES.get(step, 0), step) for step in _rust_steps(text))


def _rust_steps(text: bytes) -> list[bytes]:
    return re.findall(rb"\w+|[*{]", re.sub(rb"(?s)^(.*?\s)?use\s", b"", text, count=1))
