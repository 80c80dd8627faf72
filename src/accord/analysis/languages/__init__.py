"""One package a language: `reader` turns its syntax into facts, and `language` holds its rules."""

import importlib
from functools import cache
from typing import TYPE_CHECKING

from accord.syntax import grammar_for

if TYPE_CHECKING:
    from accord.analysis.languages.language import Language

_PACKAGE_BY_GRAMMAR = {
    "python": "python",
    "typescript": "typescript",
    "tsx": "typescript",
    "javascript": "typescript",
    "go": "go",
    "java": "java",
    "rust": "rust",
}


def language_for(path: str) -> "Language | None":
    grammar = grammar_for(path)
    package = _PACKAGE_BY_GRAMMAR.get(grammar.name) if grammar else None
    return _load(package) if package else None


@cache
def _load(package: str) -> "Language":
    language: Language = importlib.import_module(f"{__name__}.{package}.language").LANGUAGE
    return language
