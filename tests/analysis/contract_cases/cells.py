"""For each way to define or use a contract: a change, a use that it breaks, and a near miss that it does not."""

from typing import NamedTuple


class Cell(NamedTuple):
    name: str
    base: dict
    change: dict
    use: dict
    near_miss: dict
    expected: str


def cell(name, base, change, path, text, wrong, right, expected):
    """The use and the near miss are one new file, with `wrong` or `right` for its `§`."""
    return Cell(name, base, change, {path: text.replace("§", wrong)}, {path: text.replace("§", right)}, expected)


def drift(key, severity="HIGH"):
    return f"contract_drift {severity} {key}"
