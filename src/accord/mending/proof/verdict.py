"""The whole proof: the result parses, every edit of both sides survives, and no known trap has been sprung."""

import json
import re
import tomllib
import warnings
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable

from accord.mending.outline import Part, UnreadableError, read_outline
from accord.mending.proof.meaning import prove_meaning
from accord.mending.proof.positions import prove_positions
from accord.mending.proof.survival import UnprovenError, prove_survival
from accord.syntax import grammar_for

_PHRASE = re.compile(rb"[^\s,;(){}\[\]]+")
_WORD = re.compile(rb"\w+")


def prove(base: Part, ours: Part, theirs: Part, merged: bytes, path: str) -> None:
    """Raises `UnprovenError` unless `merged` can be trusted as the merge of the three outlines."""
    _check_words(base.source, ours.source, theirs.source, merged)
    try:
        blends = prove_survival(base, ours, theirs, read_outline(merged, path))
        prove_meaning(blends)
        prove_positions(blends)
    except UnreadableError as error:
        raise UnprovenError(f"the result cannot be read: {error}") from error
    # A side may be in a dialect that the strict parser does not know, such as JSON with comments.
    if not _parses_strictly(merged, path) and all(_parses_strictly(side.source, path) for side in (ours, theirs)):
        raise UnprovenError("the result does not parse")


def _check_words(*sources: bytes) -> None:
    """A check on the bytes, which holds even if the outline should misread them."""
    base, ours, theirs, merged = (set(_PHRASE.findall(source.removeprefix(BOM_UTF8))) for source in sources)
    if (ours | theirs) - base - merged:
        raise UnprovenError("something that a side wrote is lost")
    before, in_ours, in_theirs, after = (Counter(_WORD.findall(source)) for source in sources)
    if (in_ours & in_theirs & (in_ours + in_theirs - before)) - after:
        raise UnprovenError("something that both sides kept is lost")


def _compile_python(source: bytes) -> None:
    with warnings.catch_warnings(action="ignore"):
        compile(source, "<merged>", "exec", dont_inherit=True)


_STRICT_PARSERS: dict[str, Callable[[bytes], object]] = {
    "python": _compile_python,
    "json": json.loads,
    "toml": lambda source: tomllib.loads(source.decode("utf-8-sig")),
}


def _parses_strictly(source: bytes, path: str) -> bool:
    """Tree-sitter's grammars let through some things that the language does not."""
    grammar = grammar_for(path)
    try:
        if grammar and grammar.name in _STRICT_PARSERS:
            _STRICT_PARSERS[grammar.name](source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # The last two are how deep nesting is refused.
        return False
    return True
