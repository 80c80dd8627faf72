"""The little that can safely be read from a summary. Declared operations always win over it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from accord.coordination.scopes import Scope, WrittenScope

# Each verb, the operation that it means, and the words that may follow its object.
_DESTROYING_VERBS = {
    "replace|swap out|swap|supersede": ("replace", "with|by|for"),
    "rewrite|reimplement|re-implement": ("replace", r"as|using|with|to|on top of|from scratch|in(?! the\b)"),
    "remove|delete|drop|retire|rip out|get rid of": ("remove", "in favou?r of|from the (?:codebase|project|schema)"),
    "rename": ("rename", "to|as"),
    "migrate": ("migrate", "to|from|onto|off"),
}
_ADJECTIVES = r"(?:(?:the|our|old|legacy|deprecated|obsolete|unused|existing|current|entire|whole) )*"
_KIND_NOUNS = (
    "class|function|method|module|interface|type|struct|package|table|column|endpoint|route"
    "|file|folder|directory|variable|env var|environment variable|setting|key|component"
)
_ENDINGS = r"\s*[.!]?$|[;:] |\. | (?:entirely|completely|altogether|because|since|now that|and (?:all )?its)\b"
_ONLY_IN_ONE_PLACE = re.compile(r"(?i)\b(?:in|within|for) (?:[\w-]+ ){0,2}(?:tests?|specs?|docs?|readme|examples?)\b")

_FILLER = frozenset(
    "a an the of for to in on at by with from into as and or per is are be it its this that our we so when who have"
    " has up down out new all add adding implement create introduce build write make support let allow".split()
)
_REVERSING = frozenset("not no never without non t remove delete drop disable stop".split())
_SPACELESS_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
_SHORTEST_SHARED_ROOT = 4


def complete_scopes(summary: str, written: Sequence[WrittenScope]) -> list[Scope]:
    """Give each scope an operation. One is read as destructive only when the summary leaves no doubt."""
    sentence = " ".join(summary.split())
    keys = [scope.key for scope in written]
    scopes = (
        Scope(scope.kind, scope.key, scope.operation or _read_operation(sentence, scope.key, keys)) for scope in written
    )
    return list(dict.fromkeys(scopes))


def _read_operation(sentence: str, key: str, all_keys: Sequence[str]) -> str:
    this = _mention([key])
    verb = sentence.partition(" ")[0].lower()
    for verbs, (operation, sequels) in _DESTROYING_VERBS.items():
        if verb in re.split("[| ]", verbs) and not _ONLY_IN_ONE_PLACE.search(sentence):
            any_scope, comma = _mention(all_keys), "(?:,? and |, )"
            objects = f"(?:{any_scope}{comma})*{this}(?:{comma}{any_scope})*"
            if re.match(rf"(?i)(?:{verbs}) {objects}(?:{_ENDINGS}| (?:{sequels})\b)", sentence):
                return operation
    if verb in ("add", "create", "introduce") and re.match(
        rf"(?i)\w+ (?:an? )?(?:new )?{this}(?:$|\.$| to | for )", sentence
    ):
        return "add"
    return "extend" if verb in ("add", "extend", "support") else "modify"


def _mention(keys: Sequence[str]) -> str:
    names = "|".join(map(re.escape, keys))
    return rf"{_ADJECTIVES}(?:(?:{_KIND_NOUNS}) )?[`\"]?(?:{names})(?:\(\))?[`\"]?(?: (?:{_KIND_NOUNS}))?"


class _Gist(NamedTuple):
    words: tuple[str, ...]
    roots: tuple[str, ...]
    reversed: bool


def likeness(one: str, other: str) -> float:
    """From 0 to 1: how surely two summaries describe the same work."""
    mine, theirs = _gist(one), _gist(other)
    if mine.words == theirs.words:
        return 1.0 if mine.words else 0.0
    shared = sum(any(_same_root(root, each) for each in theirs.roots) for root in mine.roots)
    shared = min(shared, len(theirs.roots))
    if shared < 2 or mine.reversed != theirs.reversed or _one_template(mine, theirs):
        return 0.0
    return shared / (len(mine.roots) + len(theirs.roots) - shared)


@lru_cache(maxsize=4096)
def _gist(summary: str) -> _Gist:
    words = _words(summary)
    roots = _stems([word for word in words if word not in _REVERSING])
    return _Gist(tuple(words), tuple(dict.fromkeys(roots)), not _REVERSING.isdisjoint(words))


def roots_of(text: str) -> list[str]:
    """The stem of each word that carries meaning."""
    return _stems(_words(text))


def _words(text: str) -> list[str]:
    return re.findall(rf"[{_SPACELESS_SCRIPTS}]|[^\W_{_SPACELESS_SCRIPTS}]+", text.casefold())


def _stems(words: Sequence[str]) -> list[str]:
    stems: list[str] = Stemmer("english").stemWords([word for word in words if word not in _FILLER])
    return stems


def _same_root(one: str, other: str) -> bool:
    """The stemmer leaves `fail` and `failur` apart."""
    short, long = sorted((one, other), key=len)
    return short == long or (
        len(short) >= _SHORTEST_SHARED_ROOT and long.startswith(short) and len(long) < len(short) + 3
    )


def _one_template(one: _Gist, other: _Gist) -> bool:
    """The same sentence about another subject, or with two subjects swapped, is other work."""
    if len(one.roots) != len(other.roots):
        return False
    differing = [pair for pair in zip(one.roots, other.roots, strict=True) if not _same_root(*pair)]
    swapped = len(differing) == 2 and differing[0] == differing[1][::-1] and len(one.words) == len(other.words)
    return len(differing) == 1 or swapped
