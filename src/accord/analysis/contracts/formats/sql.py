"""SQL, in files and in strings. Patterns read what defines a table, so replaying a history needs no parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from accord.analysis.contracts.blocks import blanked, split_at_commas
from accord.analysis.contracts.document import CODE, STATEMENT_LINES, Document, Reader, UnreadableError
from accord.analysis.contracts.formats import tables
from accord.analysis.contracts.literals import string_around, string_of
from accord.analysis.contracts.terms import ANY, Definition, Family, Names, Use
from accord.analysis.nodes import ancestors, line_of, text_of

_FORWARD_FILE = r"^(?!.*([./_]down\.sql|(^|/)U\d[^/]*__[^/]*)$).*\.sql$"
_MIGRATION_CODE = rf"(?i)(migrat|schema|alembic).*{CODE}"
_UNDOING = r"(?im)^--\s*(\+goose down|\+migrate down|migrate:down)"
_COMMENT = r"'[^']*'|(--[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"

_NAME = r"(?:[\w\"`]+\.)?[\"`\[]?(\w+)[\"`\]]?"
_IF = r"(?:if\s+(?:not\s+)?exists\s+)?"
_NO_COLUMN = r"(?!(?:constraint|primary|foreign|unique|check|index|exclude|like|fulltext)\b|key\s+\S*\s*\()"
_CREATE = rf"(?i)create\s+(?:unlogged\s+)?table\s+{_IF}{_NAME}\s*\("
_ALTER = rf"(?i)alter\s+table\s+{_IF}(?:only\s+)?{_NAME}\s+"
_RELAXATION = rf"(?i)\balter\s+(?:column\s+)?{_NAME}\s+(?:set\s+default|drop\s+not\s+null|add\s+generated)"
_INDEX = rf"(?is)create\s+(?:unique\s+)?index\s[^(]*?\bon\s+{_NAME}[^(]*\("
_QUERY = r"(?i)(select|insert|update|delete|with)\s"
_STARTS = r"\b(?:SELECT|select|INSERT|insert|UPDATE|update|DELETE|delete|ALTER|alter|CREATE|create|DROP|drop)\s"
_RUNS_SQL = r"(?i)exec|query|sql|prepare|fetch|\braw\b|\btext\b|stmt"


class Statement(NamedTuple):
    text: str
    line: int
    is_sure: bool

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


def _statements(document: Document) -> Iterator[Statement]:
    if document.path.endswith(".sql"):
        yield from _split(Statement(re.split(_UNDOING, document.text)[0], 1, True))
        return
    found = (string_around(document.node_at(match.start())) for match, _ in document.find(_STARTS, STATEMENT_LINES))
    for node in dict.fromkeys(each for each in found if each and document.is_changed(each)):
        if not is_undoing(node):
            text = re.sub(r"\\[nt]", " ", string_of(node) or "")
            yield from _split(Statement(text, line_of(node), _is_run(node)))


def is_undoing(node: Node) -> bool:
    return any(text_of(each.child_by_field_name("name")) in ("down", "downgrade") for each in ancestors(node))


def _is_run(string: Node) -> bool:
    """Whether it is given to a function, or a variable, that is named as one for SQL would be."""
    holder = next(
        (each for each in ancestors(string) if not each.type.endswith(("list", "arguments", "token_tree"))), string
    )
    head = (holder.text or b"")[: string.start_byte - holder.start_byte]
    return bool(re.search(_RUNS_SQL, head.decode(errors="replace")))


def _split(script: Statement) -> Iterator[Statement]:
    text, line, start = blanked(script.text, _COMMENT), script.line, 0
    for match in re.finditer(r"(?=[^\s;])(?:'[^']*'|[^;])++", text):
        line, start = line + text.count("\n", start, match.start()), match.start()
        yield Statement(match[0], line, script.is_sure)


def _definitions(document: Document) -> Iterator[Definition]:
    is_dump = re.search(r"(^|/)(schema|structure)\.sql$", document.path)
    statements = list(_statements(document))
    relaxed = {names for statement in statements for names in _made_optional(statement.text)}
    for statement in statements:
        if not document.is_code and re.match(_CREATE, statement.text) and _is_left_open(statement.text):
            raise UnreadableError(f"it does not parse, from line {statement.line}")
        may_repeat = re.search(r"(?i)\bif\s+not\s+exists\b", statement.text)
        for step in _steps(statement):
            if not (is_dump and step.is_dropped):
                slot, is_required = (
                    "" if may_repeat or is_dump else step.slot,
                    step.is_required and step.names not in relaxed,
                )
                yield replace(step, is_step=not is_dump, slot=slot, is_required=is_required)


def _made_optional(text: str) -> Iterator[Names]:
    """The columns that a statement gives a default, or lets be null."""
    if table := re.match(_ALTER, text):
        yield from ((table[1].lower(), column[1].lower()) for column in re.finditer(_RELAXATION, text))


def _is_left_open(text: str) -> bool:
    code = re.sub(r"'[^']*'", "", text)
    return code.count("(") > code.count(")")


def _steps(statement: Statement) -> Iterator[Definition]:
    if match := re.match(_CREATE, statement.text):
        yield tables.created((match[1],), statement.line)
        for item, offset in split_at_commas(statement.text, match.end()):
            yield from _column(match[1], item, statement.line_at(offset))
    elif match := re.match(_ALTER, statement.text):
        for action, offset in split_at_commas(statement.text, match.end()):
            yield from _alteration(match[1], action, statement.line_at(offset))
    elif match := re.match(rf"(?i)drop\s+table\s+{_IF}{_NAME}", statement.text):
        yield tables.dropped((match[1],), statement.line)


def _column(table: str, text: str, line: int) -> Iterator[Definition]:
    if match := re.match(rf"(?i){_NO_COLUMN}{_NAME}", text):
        is_filled = re.search(r"(?i)default|serial|generated|identity|increment|primary", text[match.end() :])
        is_required = bool(re.search(r"(?i)(?<!\bis )not\s+null", text)) and not is_filled
        yield tables.created((table, match[1]), line, is_required=is_required)


def _alteration(table: str, action: str, line: int) -> Iterator[Definition]:
    if match := re.match(rf"(?i)add\s+(?:column\s+)?{_IF}", action):
        yield from _column(table, action[match.end() :], line)
    elif match := re.match(rf"(?i)drop\s+(?:column\s+)?+{_IF}{_NO_COLUMN}{_NAME}", action):
        yield tables.dropped((table, match[1]), line)
    elif match := re.match(rf"(?i)rename\s+to\s+{_NAME}", action):
        yield from tables.renamed((table,), match[1], line)
    elif match := re.match(rf"(?i)(?:rename|change)\s+(?:column\s+)?+{_NO_COLUMN}{_NAME}\s+(?:to\s+)?{_NAME}", action):
        yield from tables.renamed((table, match[1]), match[2], line) if match[1] != match[2] else ()


def _uses(document: Document) -> Iterator[Use]:
    for statement in _statements(document):
        if re.match(_QUERY, statement.text):
            yield from _query_uses(document, statement)
        else:
            for names, offset in _built_on(statement.text):
                yield tables.used(names, statement.line_at(offset), is_sure=statement.is_sure)


def _built_on(text: str) -> Iterator[tuple[Names, int]]:
    """What a statement of a migration needs an earlier one to have made."""
    if match := re.match(_INDEX, text):
        columns = ((re.match(_NAME, item), offset) for item, offset in split_at_commas(text, match.end()))
        yield from (((match[1], column[1]), offset) for column, offset in columns if column)
    elif match := re.match(_ALTER, text):
        yield (match[1],), 0
        for column in re.finditer(rf"(?i)\b(?:alter|modify)\s+(?:column\s+)?{_NAME}", text[match.end() :]):
            yield (match[1], column[1]), match.end() + column.start()
    for target in re.finditer(rf"(?i)\breferences\s+{_NAME}\s*\(\s*{_NAME}", text):
        yield (target[1], target[2]), target.start()


def _struct_tags(document: Document) -> Iterator[Use]:
    for match, line in document.find(r"[` ]db:\"(\w+)"):
        yield tables.used((ANY, match[1]), line, is_sure=False)


def _query_uses(document: Document, statement: Statement) -> Iterator[Use]:
    if not re.search(r"(?i)\b(from|into|set)\s", statement.text):
        return
    from accord.analysis.contracts.formats.sql_queries import read_query  # sqlglot is slow to import.

    uses = read_query(statement.text)
    if uses is None and not document.is_code:  # A string that does not parse is most often prose, or a fragment.
        document.passed_over.append(statement.line)
    for use in uses or ():
        yield replace(use, line=statement.line + use.line - 1, is_sure=use.is_sure and statement.is_sure)


DEFINERS = [
    Reader(_FORWARD_FILE, _definitions, defines=(Family.COLUMN,)),
    Reader(_MIGRATION_CODE, _definitions, ("TABLE", "table"), (Family.COLUMN,)),
]
USERS = [Reader(_FORWARD_FILE, _uses), Reader(CODE, _uses), Reader(r"\.go$", _struct_tags, ("db:",))]
