"""What a use rests on in one tree."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple

from accord.analysis.contracts.catalog import Catalog
from accord.analysis.contracts.terms import ANY, HOLE, Definition, Family, Names, Use, fold


class Proof(NamedTuple):
    definitions: list[Definition]  # From the outside in.
    reach: int  # How much of the use they account for.
    is_sure: bool = True

    @property
    def strength(self) -> tuple[int, bool]:
        return self.reach, self.is_sure


def resolve(use: Use, catalog: Catalog) -> Proof | None:
    return _RESOLVERS.get(use.family, _by_name)(use, catalog)


def left_out(use: Use, proof: Proof, catalog: Catalog) -> list[Definition]:
    """The required members that a use does not give."""
    if use.given is None:
        return []
    built, given = proof.definitions[-1], set(map(fold, use.given))
    is_input = built.family is Family.GRAPHQL and len(built.names) > 1
    owners = [built, *catalog.named(built.family, built.value)] if is_input else [built]
    members = (each for owner in owners for each in catalog.members_of(owner))
    return [each for each in members if each.is_required and fold(each.names[-1]) not in given]


def _by_name(use: Use, catalog: Catalog) -> Proof | None:
    if use.names[0] == ANY:
        return _of_any_owner(use, catalog)
    if not (found := catalog.named(use.family, *use.names)):
        return None
    owners = (each for depth in range(1, len(use.names)) for each in catalog.named(use.family, *use.names[:depth]))
    return Proof([*owners, found[0]], len(use.names))


def _of_any_owner(use: Use, catalog: Catalog) -> Proof | None:
    name = fold(use.names[1])
    found = [each for each in catalog.every(use.family) if each.names[1:] and fold(each.names[1]) == name]
    return Proof(found, 1, is_sure=False) if found else None


def _through_members(use: Use, catalog: Catalog) -> Proof | None:
    """As far as it goes, since the rest may be a lookup such as `__in`."""
    if use.names[0] == ANY:
        return _of_any_owner(use, catalog)
    trail = catalog.named(use.family, use.names[0])[:1]
    for name in use.names[1:] if trail else ():
        if not (member := _member(catalog, trail[-1], name)):
            break
        trail.append(member)
    return Proof(trail, len(trail)) if trail else None


def _member(catalog: Catalog, owner: Definition, name: str) -> Definition | None:
    """Of the owner itself, of its type, or of their bases."""
    family, pending, seen = owner.family, [owner.names], set()
    spellings = (name, name.removesuffix("_id")) if family is Family.MODEL else (name,)
    while pending:
        seen.add(names := pending.pop())
        if found := [each for spelling in spellings for each in catalog.named(family, *names, spelling)]:
            return found[0]
        pending += {(base,) for each in catalog.named(family, *names) for base in each.value.split()} - seen
    return None


def _route(use: Use, catalog: Catalog) -> Proof | None:
    return max(_routes(use.names, catalog), key=lambda proof: proof.strength, default=None)


def _routes(request: Names, catalog: Catalog) -> Iterator[Proof]:
    """A route may be mounted under prefixes, and a client may have a base, so either may be the end of the other."""
    method, path = request[0], request[2:] if request[1:2] == (HOLE,) else request[1:]
    everything = catalog.every(Family.ROUTE)
    prefixes = [each for each in everything if each.is_prefix]
    for route in (each for each in everything if not each.is_prefix):
        pattern = route.names[1:]
        shared = min(len(pattern), len(path))
        head, tail = path[: len(path) - shared], pattern[len(pattern) - shared :]
        if (ANY not in (method, route.names[0]) and method != route.names[0]) or not _fits(tail, path[len(head) :]):
            continue
        mounts = _mounts(head, prefixes) if shared == len(pattern) else None
        if mounts is not None:
            yield Proof([*mounts, route], _literals(tail) + sum(_literals(each.names[1:]) for each in mounts))
        elif _literals(tail):
            yield Proof([route], _literals(tail), is_sure=False)


def _mounts(path: Names, prefixes: list[Definition]) -> list[Definition] | None:
    """The prefixes that make up a path, if any do."""
    chains: dict[int, list[Definition]] = {0: []}
    for start in range(len(path)):
        for prefix in prefixes if start in chains else ():
            end = start + len(pattern := prefix.names[1:])
            if end <= len(path) and _fits(pattern, path[start:end]):
                chains.setdefault(end, [*chains[start], prefix])
    return chains.get(len(path))


def _fits(pattern: Names, path: Names) -> bool:
    return all(expected in (HOLE, actual) for expected, actual in zip(pattern, path, strict=True))


def _literals(pattern: Names) -> int:
    return len(pattern) - pattern.count(HOLE)


def _payload(use: Use, catalog: Catalog) -> Proof | None:
    if len(use.names) == 1:
        return _by_name(use, catalog)
    described = (proof for proof in _routes(use.names[:-1], catalog) if proof.definitions[-1].value)
    route = max(described, key=lambda proof: proof.strength, default=None)
    if not route or not (bodies := catalog.named(Family.PAYLOAD, route.definitions[-1].value)):
        return None
    schema = next(iter(catalog.named(Family.PAYLOAD, bodies[0].value)), bodies[0])
    trail = [schema, *catalog.named(Family.PAYLOAD, *schema.names, use.names[-1])[:1]]
    return Proof(trail, len(trail), route.is_sure)


def _package(use: Use, catalog: Catalog) -> Proof | None:
    for depth in range(len(use.names), 1, -1):
        for package in catalog.named(Family.PACKAGE, *use.names[:depth]):
            folder = posixpath.dirname(package.path).removesuffix("requirements")
            if use.path.startswith(posixpath.join(folder, "")):
                return Proof([package], 1)
    return None


def _file(use: Use, catalog: Catalog) -> Proof | None:
    """Beside the file that mentions it, from the root, or else under some folder such as that of the templates."""
    written, project = "/".join(use.names), catalog.project
    direct = map(posixpath.normpath, (posixpath.join(posixpath.dirname(use.path), written), written))
    paths = [path for path in direct if project.has_file(path) or project.has_folder(path)]
    paths = paths or catalog.paths_ending(use.names)
    found = [Definition(Family.FILE, tuple(path.split("/")), 1, path=path) for path in sorted(paths)]
    return Proof(found, 1) if found else None


_RESOLVERS: dict[Family, Callable[[Use, Catalog], Proof | None]] = {
    Family.MODEL: _through_members,
    Family.GRAPHQL: _through_members,
    Family.ROUTE: _route,
    Family.PAYLOAD: _payload,
    Family.PACKAGE: _package,
    Family.FILE: _file,
}
