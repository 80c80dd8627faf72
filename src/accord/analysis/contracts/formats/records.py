"""Fields of a variable that is named after a model, as in `teamUser.role`. The name is all that ties them."""

from collections.abc import Iterator

from accord.analysis.contracts.document import PYTHON, SCRIPT, Document, Reader
from accord.analysis.contracts.terms import Family, Use, fold

_OWNER = r"\b(?!self\.|this\.)([a-z]\w{2,}+)\??\."


def _reader(paths: str, pattern: str) -> Reader[Use]:
    def read(document: Document) -> Iterator[Use]:
        found = document.find_in_code(pattern) if document.is_code else document.find(pattern)
        for match, line in found:
            # A relation may be named in the plural.
            for model in dict.fromkeys((match[1], match[1].removesuffix("s"))):
                yield Use(Family.MODEL, (fold(model), match[2]), line, is_sure=False)

    return Reader(paths, read)


USERS = [
    _reader(PYTHON, rf"{_OWNER}(\w+) = "),  # The resolver follows a read, but to it a write makes a new attribute.
    _reader(SCRIPT, rf"{_OWNER}(?=(\w++)(?!\())"),
    _reader(r"\.html$", rf"\{{[{{%][^{{}}\n]*?{_OWNER}(\w+)"),
]
