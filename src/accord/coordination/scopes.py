"""Scopes: how they are written, and when two of them name the same thing."""

import re
import unicodedata
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from accord.errors import AccordError, Code, did_you_mean

KINDS = (
    *("symbol", "api", "schema", "config", "infra", "test"),
    *("migration", "env", "file", "component", "contract", "domain"),
)
ADDITIVE = ("add", "extend", "modify")
DESTRUCTIVE = ("replace", "remove", "rename", "migrate")
MAX_KEY_LENGTH = 500

_NAMESPACED_KINDS = ("symbol", "schema", "contract")
_PROSE_KINDS = ("component", "domain", "infra")
_FORM = "Write KIND:KEY or KIND:KEY=OPERATION, such as symbol:Billing.charge=rename."


class Scope(Struct, frozen=True):
    kind: str
    key: str
    operation: str

    @property
    def destroys(self) -> bool:
        return self.operation in DESTRUCTIVE

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}"


class WrittenScope(Struct, frozen=True, forbid_unknown_fields=True):
    """A scope as a caller gives it, perhaps with no operation."""

    kind: str
    key: str
    operation: str | None = None


Scopes = Annotated[
    list[str | WrittenScope],
    Meta(
        max_length=200,
        description=f"Each as KIND:KEY=OPERATION. Kinds: {' '.join(KINDS)}. "
        f"Operations: {' '.join(ADDITIVE + DESTRUCTIVE)}.",
    ),
]


def parse_scope(given: str | WrittenScope, checkout: Path | None = None) -> WrittenScope:
    written = _split(given) if isinstance(given, str) else given
    kind, key = written.kind.strip().lower(), written.key.strip().strip("`")
    operation = (written.operation or "").strip().lower() or None
    if kind not in KINDS:
        raise AccordError(
            Code.INVALID_INPUT, f"`{kind[:40]}` is not a kind of scope.", did_you_mean(kind, KINDS), _FORM
        )
    if operation and operation not in ADDITIVE + DESTRUCTIVE:
        hint = did_you_mean(operation, ADDITIVE + DESTRUCTIVE)
        raise AccordError(Code.INVALID_INPUT, f"`{operation[:40]}` is not an operation on a scope.", hint)
    if len(key) > MAX_KEY_LENGTH:
        raise AccordError(Code.RESOURCE_LIMIT, f"A scope's key is over {MAX_KEY_LENGTH} characters.", _FORM)
    if not key or "\n" in key or not (kind in ("file", "api") or _address(kind, key).segments):
        raise AccordError(Code.INVALID_INPUT, f"The scope `{kind}:{key}` needs a key, on one line.", _FORM)
    if re.search(rf"[,;]\s*({'|'.join(KINDS)}):", key):
        raise AccordError(Code.INVALID_INPUT, f"`{kind}:{key}` is several scopes in one.", "Give each on its own.")
    if kind == "file" and checkout and Path(key).is_relative_to(checkout):
        key = Path(key).relative_to(checkout).as_posix()
    return WrittenScope(kind, key, operation)


def _split(text: str) -> WrittenScope:
    kind, colon, key = text.partition(":")
    if not colon:
        raise AccordError(Code.INVALID_INPUT, f"The scope `{text[:80]}` has no kind.", _FORM)
    stem, equals, operation = key.rpartition("=")
    in_query = "?" in stem and "=" not in re.split(r"[?&]", stem)[-1] and operation not in ADDITIVE + DESTRUCTIVE
    return WrittenScope(kind, stem, operation) if equals and not in_query else WrittenScope(kind, key)


class Overlap(Enum):
    SAME = auto()
    CONTAINS = auto()
    INSIDE = auto()
    PERHAPS = auto()  # Alike in name, with nothing to prove that they are one thing.


def overlap(one: Scope | WrittenScope, other: Scope | WrittenScope) -> Overlap | None:
    """How `one` lies to `other`."""
    mine, theirs = _address(one.kind, one.key), _address(other.kind, other.key)
    if one.kind != other.kind:
        return Overlap.PERHAPS if mine.nickname and mine.nickname == theirs.nickname else None
    if mine.segments == theirs.segments:
        return Overlap.SAME
    if _covers(mine, theirs):
        return Overlap.CONTAINS
    if _covers(theirs, mine):
        return Overlap.INSIDE
    if one.kind in _NAMESPACED_KINDS and (
        mine.nickname == theirs.nickname or _continues(mine, theirs) or _continues(theirs, mine)
    ):
        return Overlap.PERHAPS
    return None


def surely_overlap(one: Scope | WrittenScope, other: Scope | WrittenScope) -> bool:
    return overlap(one, other) not in (None, Overlap.PERHAPS)


def search_terms(scope: Scope) -> list[str]:
    """The `search_text` of any key that overlaps the scope holds one of these."""
    segments = _address(scope.kind, scope.key).segments
    return [search_text(segment.partition("*")[0].partition(".")[0]) for segment in segments] or [""]


def search_text(key: str) -> str:
    return re.sub(r"[^\w\0]+", "", unicodedata.normalize("NFC", key).casefold()).replace("_", "")


class _Address(NamedTuple):
    segments: tuple[str, ...]
    owns_what_follows: bool
    nickname: str  # Letters and digits only, to compare across kinds and naming styles.


@lru_cache(maxsize=65_536)
def _address(kind: str, key: str) -> _Address:
    key = unicodedata.normalize("NFC", key).casefold()
    if kind == "api":
        return _route(key)
    if kind == "file":
        segments = _path(key)
        return _Address(segments, True, search_text(segments[-1].partition(".")[0]) if segments else "")
    if kind == "env":
        return _Address((key.strip("${}%"),), False, search_text(key))
    if kind == "symbol":
        key = re.sub(r"\.\w{1,4}(?=:|#)|\(.*\)$", "", key) if "/" in key else re.sub(r"\(.*\)$", "", key)
    parts = (part.strip(" \"'`") for part in re.split(r"->|[:./#\\]", key))
    segments = tuple(filter(None, (re.sub(r"[\s_-]", "", part) if kind in _PROSE_KINDS else part for part in parts)))
    return _Address(segments, True, search_text(key))


def _path(key: str) -> tuple[str, ...]:
    segments: list[str] = []
    for segment in re.split(r"[/\\]", key):
        if segment == ".." and segments:
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    while segments and segments[-1] in ("*", "**"):
        segments.pop()
    return tuple(segments)


def _route(key: str) -> _Address:
    """A URL does not own the routes under it, unless it ends in `*`. With no method it covers them all."""
    verb = re.match(r"(get|put|post|patch|delete|head|options|any|all)[\s:]+", key)
    method = verb[1] if verb and verb[1] not in ("any", "all") else "*"
    path = key[verb.end() if verb else 0 :].partition("?")[0]
    segments = ["{}" if segment[0] in "{:<[$" else segment for segment in path.split("/") if segment]
    open_ended = segments[-1:] in (["*"], ["**"])
    return _Address((method, *segments[: -1 if open_ended else None]), open_ended, search_text(key))


def _covers(outer: _Address, inner: _Address) -> bool:
    depth = len(outer.segments)
    if depth > len(inner.segments) or (depth < len(inner.segments) and not outer.owns_what_follows):
        return False
    return all(
        pattern == segment or ("*" in pattern and fnmatchcase(segment, pattern.replace("[", "[[]")))
        for pattern, segment in zip(outer.segments, inner.segments, strict=False)
    )


def _continues(longer: _Address, shorter: _Address) -> bool:
    """Whether they would overlap if `longer` lost a namespace: `billing.Invoice` and `Invoice.total`."""
    tails = (longer.segments[start:] for start in range(1, len(longer.segments)))
    return any(tail[: len(shorter.segments)] == shorter.segments[: len(tail)] for tail in tails)
