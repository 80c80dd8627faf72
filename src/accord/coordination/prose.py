"""The little that can safely be read from a summary. Declared operations always win over it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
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
    named = {scope.key for scope in written if scope.key.lower() in sentence.lower()}
    read = _added(sentence, named) | _destroyed(sentence, named)
    usual = "extend" if sentence.partition(" ")[0].lower() in ("add", "extend", "support") else "modify"
    scopes = (Scope(scope.kind, scope.key, scope.operation or read.get(scope.key, usual)) for scope in written)
    return list(dict.fromkeys(scopes))


def _added(sentence: str, keys: set[str]) -> dict[str, str]:
    pattern = r"(?i)(?:add|create|introduce) (?:an? )?(?:new )?{}(?:$|\.$| to | for )"
    return {key: "add" for key in keys if re.match(pattern.format(_mention(key)), sentence)}


def _destroyed(sentence: str, keys: set[str]) -> dict[str, str]:
    for verbs, (operation, sequels) in _DESTROYING_VERBS.items():
        if (verb := re.match(rf"(?i)(?:{verbs}) ", sentence)) and not _ONLY_IN_ONE_PLACE.search(sentence):
            return dict.fromkeys(_listed(sentence, verb.end(), keys, rf"{_ENDINGS}| (?:{sequels})\b"), operation)
    return {}


def _listed(sentence: str, start: int, keys: set[str], ending: str) -> frozenset[str]:
    """The keys in a list of nothing else, from `start` to an `ending`. One pattern for it all could take for ever."""
    mentions = {key: re.compile(rf"(?i){_mention(key)}(?:(?P<last>{ending})|,? and |, )") for key in keys}

    @cache
    def listed_from(position: int) -> frozenset[str]:
        found: set[str] = set()
        for key, mention in mentions.items():
            if match := mention.match(sentence, position):
                is_last = match["last"] is not None
                if (rest := frozenset() if is_last else listed_from(match.end())) or is_last:
                    found |= {key, *rest}
        return frozenset(found)

    return listed_from(start)


def _mention(key: str) -> str:
    return rf"{_ADJECTIVES}(?:(?:{_KIND_NOUNS}) )?[`\"]?{re.escape(key)}(?:\(\))?[`\"]?(?: (?:{_KIND_NOUNS}))?"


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
