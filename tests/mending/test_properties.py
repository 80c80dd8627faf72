"""Random pairs of edits: none is lost, and no result fails to parse."""

import ast
import json
import re
import tomllib
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mending.conflicts import versions
from mending.test_mended_kinds import KINDS

from accord.mending.files import mend_file
from accord.mending.outline import read_outline
from accord.syntax import grammar_for


class Format(NamedTuple):
    """How to write groups of named numbers."""

    group: str
    entry: str
    between_entries: str = ""
    between_groups: str = ""
    whole: str = "{}"

    def write(self, groups):
        def entries(group):
            return self.between_entries.join(self.entry.format(*entry) for entry in group.items())

        written = (self.group.format(name, entries(group)) for name, group in groups.items())
        return self.whole.format(self.between_groups.join(written)).encode()


FORMATS = {
    "classes.py": Format("class {}:\n    pass\n{}\n", "    {} = {}  # why\n"),
    "parameters.py": Format("def {}({}):\n    pass\n", "{}={}", ", ", "\n"),
    "a.ts": Format("export interface {} {{\n{}}}\n", "  {}: {};\n"),
    "a.js": Format("const {} = {{ {} }};\n", "{}: {}", ", "),
    "a.go": Format("var {} = T{{\n{}}}\n", "\t{}: {},\n", whole="package p\n\n{}"),
    "A.java": Format("class {} {{\n{}}}\n", "    int {} = {};\n"),
    "a.rs": Format("#[allow(unused)]\nmod {} {{\n{}}}\n", "    const {}: u32 = {};\n"),
    "a.json": Format('  "{}": {{{}\n  }}', '\n    "{}": {}', ",", ",\n", "{{\n{}\n}}\n"),
    "a.toml": Format("[{}]\n{}", "{} = {}\n", between_groups="\n"),
    "a.yml": Format("{}:\n  kept: yes\n{}", "  {}: {}\n"),
}
PARSERS = {"py": ast.parse, "json": json.loads, "toml": lambda source: tomllib.loads(source.decode())}
BASE = {f"g{group}": {f"k{group}{key}": 10 * group + key for key in range(3)} for group in range(1, 4)}


def edits(*kinds):
    return st.lists(st.tuples(st.sampled_from(kinds), st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=4)


def inserted(mapping, at, key, value):
    items = list(mapping.items())
    items.insert(at % (len(items) + 1), (key, value))
    return dict(items)


def edited(steps, side):
    """The base after a side's edits. Its new names and numbers are its own, except those of a `shared` step."""
    groups = {name: dict(group) for name, group in BASE.items()}
    for step, (kind, where, at) in enumerate(steps):
        name, fresh = list(groups)[where % len(groups)], 100 * side + step
        key = list(groups[name])[at % len(groups[name])]
        if kind == "group":
            groups = inserted(groups, where, f"g{fresh}", {f"k{fresh}": fresh})
        elif kind in ("entry", "shared"):
            groups[name] = inserted(groups[name], at, f"k{fresh}" if kind == "entry" else f"k{at}", fresh)
        elif kind == "change":
            groups[name][key] = fresh
        elif kind == "remove" and len(groups[name]) > 1:
            del groups[name][key]
        elif kind == "drop" and len(groups) > 1:
            del groups[name]
    return groups


def facts(source):
    """Each (group, key, number), read with no help from the code under test."""
    found = []
    for group, key, number in re.findall(r"\b(g\d+)|\b(k\d+)(?:: u32)?\W+(\d+)", source.decode()):
        found.append((group, "", "") if group else (found[-1][0], key, number))
    return found


def assert_parses(source, path):
    assert not grammar_for(path).parse(source + b"\n").root_node.has_error
    PARSERS.get(path.rpartition(".")[2], bytes)(source)


def assert_holds_every_edit(sources, merged):
    base, ours, theirs = (set(facts(source)) for source in sources)
    assert sorted(facts(merged)) == sorted((ours & theirs) | ((ours | theirs) - base))
    assert len({fact[:2] for fact in facts(merged)}) == len(facts(merged))


@pytest.mark.parametrize("path", FORMATS)
@given(ours=edits("entry", "group"), theirs=edits("entry", "group", "change"))
def test_additions_always_commute(path, ours, theirs):
    sources = [FORMATS[path].write(groups) for groups in (BASE, edited(ours, 1), edited(theirs, 2))]
    merged = mend_file(*sources, path).content
    assert_parses(merged, path)
    assert_holds_every_edit(sources, merged)
    for side in map(facts, sources[1:]):
        assert [fact for fact in facts(merged) if fact in side] == [fact for fact in side if fact in facts(merged)]


ANY_EDITS = edits("entry", "shared", "group", "change", "remove", "drop")


@pytest.mark.parametrize("path", FORMATS)
@given(ours=ANY_EDITS, theirs=ANY_EDITS)
def test_any_edits_are_all_kept_or_left_in_conflict(path, ours, theirs):
    sources = [FORMATS[path].write(groups) for groups in (BASE, edited(ours, 1), edited(theirs, 2))]
    if mended := mend_file(*sources, path):
        assert_parses(mended.content, path)
        assert_holds_every_edit(sources, mended.content)


def scrambled(source, steps, side):
    """Lines are dropped, copied, indented and reworded, with no care for the syntax."""
    lines = source.splitlines(keepends=True)
    for step, (kind, where, at) in enumerate(steps):
        line = lines[where % len(lines)]
        fresh = re.sub(rb"\b[a-zA-Z]\b", b"new%d%d" % (side, step), line, count=1)
        if kind == "copy":
            lines.insert(at, fresh)
        else:
            lines[where % len(lines)] = {"drop": b"\n", "indent": b"    " + line, "reword": fresh}[kind]
    return b"".join(lines)


CARELESS_EDITS = edits("copy", "drop", "indent", "reword")


@pytest.mark.parametrize("path", [path for path in KINDS if grammar_for(path)])
@given(data=st.data(), ours=CARELESS_EDITS, theirs=CARELESS_EDITS)
def test_careless_edits_never_give_a_broken_result(path, data, ours, theirs):
    base = versions(data.draw(st.sampled_from(list(KINDS[path].values()))))[1]
    sides = [scrambled(base, ours, 1), scrambled(base, theirs, 2)]
    if mended := mend_file(base, *sides, path):
        assert set(re.findall(rb"new\d\d", b"\n".join(sides))) <= set(re.findall(rb"new\d\d", mended.content))
        read_outline(mended.content, path)


def reassembled(part):
    pieces = (child.gap + reassembled(child) + child.separator + child.remark for child in part.children)
    return b"".join(pieces) or part.text


@pytest.mark.parametrize("path", KINDS)
def test_an_outline_holds_every_byte(path):
    for marked in KINDS[path].values():
        for source in versions(marked):
            assert reassembled(read_outline(source, path)) == source.strip()
