"""Rails's migrations and `schema.rb`, and Active Record's queries. Ruby is read line by line."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from accord.analysis.contracts.document import Document, Reader
from accord.analysis.contracts.formats import tables
from accord.analysis.contracts.terms import Definition, Family, Use

_MIGRATION = r"(^|/)db/migrate/.*\.rb$"
_NO_COLUMN = ("index", "timestamps", "check_constraint", "foreign_key", "change", "remove_index")
_QUERY = r"^[^#\n]*?\b([A-Z]\w*)\.(?:where|find_by!?|create!?|new|order|pluck|select|find_or_create_by!?)\(([^()\n]*)"


def _commands(document: Document) -> Iterator[tuple[str, list[str], int]]:
    """Each command before `def down`, with the symbols and strings that follow it."""
    for match, line in document.find(r"^[ \t]*(def (?:self\.)?down|[\w.]+)\b(.*)"):
        if match[1].startswith("def "):
            return
        yield match[1], re.findall(r"(?<![\w:])[:\"'](\w+)", re.split(r"\w: ", match[2])[0]), line


def _steps(document: Document) -> Iterator[Definition]:
    table = ""
    for command, names, line in _commands(document):
        if command in ("create_table", "change_table") and names:
            table = names[0]
        if command.startswith("t.") and command[2:] not in _NO_COLUMN:
            command, names = _in_full(command[2:]), [table, *names]
        yield from _step(command, names, line)


def _in_full(command: str) -> str:
    reference = "add_reference"
    known = {"remove": "remove_column", "rename": "rename_column", "references": reference, "belongs_to": reference}
    return known.get(command, "add_column")


def _step(command: str, names: list[str], line: int) -> list[Definition]:
    match command, names:
        case "create_table", [table, *_]:
            return [tables.created((table,), line)]
        case "drop_table", [table, *_]:
            return [tables.dropped((table,), line)]
        case "rename_table", [table, new_name]:
            return tables.renamed((table,), new_name, line)
        case (("add_column" | "add_reference"), [table, name, *_]):
            return [tables.created((table, name if command == "add_column" else f"{name}_id"), line)]
        case (("remove_column" | "remove_reference"), [table, name, *_]):
            return [tables.dropped((table, name if command == "remove_column" else f"{name}_id"), line)]
        case "rename_column", [table, name, new_name]:
            return tables.renamed((table, name), new_name, line)
    return []


def _schema(document: Document) -> Iterator[Definition]:
    return (replace(step, is_step=False, slot="") for step in _steps(document))


def _built_on(document: Document) -> Iterator[Use]:
    for command, names, line in _commands(document):
        if command in ("add_index", "change_column", "change_column_null", "change_column_default"):
            columns = names[1:] if command == "add_index" else names[1:2]
            yield from (tables.used((names[0], column), line) for column in columns)


def _queries(document: Document) -> Iterator[Use]:
    for match, line in document.find(_QUERY):
        columns = re.findall(r"\b(\w+): ", match[2]) or re.findall(r"(?<![\w:]):(\w+)", match[2])
        yield from (tables.used((_table_of(match[1]), column), line) for column in columns)


def _table_of(model: str) -> str:
    name = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", model)
    return re.sub(r"(?<![aeiou])y$", "ie", name) + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


DEFINERS = [
    Reader(_MIGRATION, _steps, defines=(Family.COLUMN,)),
    Reader(r"(^|/)db/schema\.rb$", _schema, defines=(Family.COLUMN,)),
]
USERS = [Reader(_MIGRATION, _built_on), Reader(r"\.rb$", _queries)]
