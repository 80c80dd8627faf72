"""The tables and columns that a query names."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import sqlglot
from msgspec.structs import replace
from sqlglot import exp
from sqlglot.errors import SqlglotError

from accord.analysis.contracts.formats import tables
from accord.analysis.contracts.terms import Use

_DIALECTS = ("postgres", "mysql")
_MAX_LENGTH = 20_000
_MAX_OWNERS = 64  # Of a bare column. Each is a use of its own.
_PARAMETER = r"\{\{[^{}]*\}\}|\$?\{\w*\}|%\(\w+\)s|%[sdv]|\$\d+|\?\d*|(?<![:\w])[:@]\w+"
_FILLER = "_filler_"
_QUERIES = (exp.Select, exp.Update, exp.Delete, exp.Insert)

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # Or it warns on stderr of syntax that it does not know.


@lru_cache(maxsize=1024)
def read_query(text: str) -> tuple[Use, ...] | None:
    """Lines count from the start of the text. None if it does not parse."""
    filled = re.sub(_PARAMETER, _FILLER, text)
    # A parameter with a line to itself, or at the very end, often stands for a whole clause.
    bare = re.sub(rf"(?m)^[ \t]*({_FILLER}[ \t]*)+$|({_FILLER}\s*){{1,4}}\Z", "", filled)
    for attempt in dict.fromkeys((filled, bare)) if len(text) <= _MAX_LENGTH else ():
        for dialect in _DIALECTS:
            with suppress(SqlglotError):
                uses = _uses(sqlglot.parse_one(attempt, dialect=dialect))
                return tuple(use for use in uses if _FILLER not in "".join(use.names))
    return None


def _uses(query: exp.Expr) -> Iterator[Use]:
    derived = {each.alias for each in query.find_all(exp.CTE)}
    sources = [each for each in query.find_all(exp.Table) if each.name and each.name not in derived]
    aliases = {each.alias for each in query.find_all(exp.Alias)}
    yield from (tables.used((each.name,), _line(each.this)) for each in sources)
    owners_by_place = _owners(sources)
    for column in query.find_all(exp.Column):
        if column.is_star or (not column.table and column.name in aliases):
            continue
        owners = sorted(owners_by_place[column.table or id(column.find_ancestor(*_QUERIES))])
        is_sure = len(owners) == 1 and bool(column.table or not derived)
        owners = owners if len(owners) <= _MAX_OWNERS else []
        yield from (tables.used((owner, column.name), _line(column.this), is_sure=is_sure) for owner in owners)
    if isinstance(query, exp.Insert) and isinstance(query.this, exp.Schema):
        table, columns = query.this.this.name, query.this.expressions
        yield from (tables.used((table, each.name), _line(each)) for each in columns)
        if _FILLER not in (given := tuple(each.name.lower() for each in columns)):
            yield replace(tables.used((table,), 1), given=given)


def _owners(sources: list[exp.Table]) -> dict[str | int, set[str]]:
    """The tables that a column may be in: by the name before its dot, and by the id of the query that it stands in."""
    owners: dict[str | int, set[str]] = defaultdict(set)
    for table in sources:
        owners[table.alias_or_name].add(table.name)
        owners[id(table.find_ancestor(*_QUERIES))].add(table.name)
    return owners


def _line(name: exp.Expr) -> int:
    return int(name.meta.get("line", 1))
