"""Fields of a variable that is named after a model, as in `teamUser.role`. The name is all that ties them."""

from collections.abc import Iterator

from accord.analysis.contracts.document import PYTHON, SCRIPT, Document, Reader
from accord.analysis.contracts.terms import Family, Use, fold

_MEMBER = r"\b(?!self\.|this\.)([a-z]\w{2,}+)\??\.(\w++)"


def _reader(paths: str, pattern: str) -> Reader[Use]:
    def read(document: Document) -> Iterator[Use]:
        found = document.find_in_code(pattern) if document.is_code else document.find(pattern)
        return (Use(Family.MODEL, (fold(match[1]), match[2]), line, is_sure=False) for match, line in found)

    return Reader(paths, read)


USERS = [
    _reader(PYTHON, rf"{_MEMBER}(?= = )"),  # The resolver follows a read, but to it a write makes a new attribute.
    _reader(SCRIPT, rf"{_MEMBER}(?!\()"),
    _reader(r"\.html$", rf"\{{[{{%][^{{}}\n]*?{_MEMBER}"),
]
