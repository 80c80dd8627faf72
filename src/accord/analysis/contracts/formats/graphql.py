"""Find GraphQL, in its own files and in tagged strings."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from accord.analysis.contracts.blocks import blanked
from accord.analysis.contracts.document import PYTHON, SCRIPT, Document, Reader, UnreadableError
from accord.analysis.contracts.terms import Definition, Family, Use

_FILE = r"\.(graphqls?|gql)$"
_TAGGED = r"\b(?:gql|graphql)\(?\s*(`|\"\"\")((?s:.*?))\1"


def _terms(document: Document) -> Iterator[Definition | Use]:
    is_whole_file = re.search(_FILE, document.path)
    tagged = ((match[2], document.line_at(match.start(2))) for match in re.finditer(_TAGGED, document.text))
    for text, line in [(document.text, 1)] if is_whole_file else tagged:
        from accord.analysis.contracts.formats.graphql_documents import read_graphql  # Its parser is slow to import.

        terms = read_graphql(blanked(text, r"(\$\{[^{}]*\})"))
        if terms is None and is_whole_file:
            raise UnreadableError("it does not parse")
        yield from (replace(term, line=line + term.line - 1) for term in terms or ())


def _definitions(document: Document) -> Iterator[Definition]:
    return (term for term in _terms(document) if isinstance(term, Definition))


def _uses(document: Document) -> Iterator[Use]:
    return (term for term in _terms(document) if isinstance(term, Use))


DEFINERS = [
    Reader(_FILE, _definitions, defines=(Family.GRAPHQL,)),
    Reader(f"{SCRIPT}|{PYTHON}", _definitions, ("gql", "graphql"), (Family.GRAPHQL,)),
]
USERS = [Reader(_FILE, _uses), Reader(f"{SCRIPT}|{PYTHON}", _uses, ("gql", "graphql"))]
