"""Whatever a file holds, reading it or mending it gives an answer, and no traceback."""

import re

import pytest
from analysis.cases import go, java, javascript, python, rust, typescript
from analysis.contract_cases import messages, routes, schemas
from analysis.contract_cases import settings as settings_cases
from analysis.scenes import Scene, edited
from hypothesis import given, settings
from hypothesis import strategies as st

from accord.mending.files import mend_file

CELLS = [*schemas.SCHEMAS, *routes.ROUTES, *messages.MESSAGES, *settings_cases.SETTINGS, *settings_cases.PACKAGES]
LANGUAGES = (go, java, javascript, python, rust, typescript)
STORIES = [(each.BASE, case.change, case.use) for each in LANGUAGES for case in each.CASES if case.breaks]
STORIES += [(cell.base, cell.change, cell.use) for cell in CELLS]
FILES = sorted({file for base, _, use in STORIES for file in edited(edited({}, base), use).items()})
JUNK = [*(bytes([mark]) for mark in b"\"'`(){}[]<>,.;*@#/\\\r\n\x0c\xe9"), b"", b"...", b"/*", b"\xef\xbb\xbf"]

_TOKEN = re.compile(rb"(?s)\w+|\s+|.")


@st.composite
def mutated(draw, text):
    """A few tokens are dropped, or replaced by junk or by others from the file."""
    tokens = _TOKEN.findall(text.encode()) or [b""]
    for _ in range(draw(st.integers(1, 3))):
        tokens[draw(st.integers(0, len(tokens) - 1))] = draw(st.sampled_from(JUNK) | st.sampled_from(tuple(tokens)))
    return b"".join(tokens)


@settings(max_examples=100)
@given(st.sampled_from(STORIES), st.data())
def test_findings_on_a_mutated_side_point_at_lines_that_it_has(tmp_path_factory, story, data):
    base, change, use = story
    files = edited(edited({}, base), use)
    damaged = {path: data.draw(mutated(files[path])) for path in use if path in files}
    scene = Scene(tmp_path_factory.mktemp("fuzz") / "scene", base, change, damaged)
    collisions = scene.compare().collisions
    for place in (place for each in collisions for place in each.locations if place.side == "theirs"):
        assert place.path not in damaged or 1 <= place.line <= damaged[place.path].count(b"\n") + 1
    assert scene.may_collide() or not collisions


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.data())
def test_mending_mutated_files_loses_no_new_word(file, data):
    path, text = file
    sides = [data.draw(mutated(text)) for _ in range(2)]
    if mended := mend_file(text.encode(), *sides, path):
        base, ours, theirs, merged = (
            set(re.findall(rb"\w+", each)) for each in (text.encode(), *sides, mended.content)
        )
        assert (ours | theirs) - base <= merged


def nested(opening, closing, depth):
    return f"{opening * depth}1{closing * depth}"


# With patterns that backtrack, or lookups for each pair, these would outlast the test run.
EXTREMES = {
    "type arguments left open": ("a.ts", f"x = '{'get<' * 100_000}'", "1"),
    "a route of brackets": ("a.py", f"@app.get('/{'(' * 200_000}')\ndef f(): ...", "1"),
    "conflict markers": ("a.txt", "<<<<<<< a\n" * 50_000, "1"),
    "a query of many tables": ("a.sql", f"select {'a,' * 3000}b from {','.join(f't{n}' for n in range(2000))};", "1"),
    "a long word": ("a.go", f"package a\nvar x = `{'a' * 400_000}`\nvar y =", "1"),
    **{
        f"{path}, {depth} deep": (path, head, nested(opening, closing, depth))
        for depth in (45, 95, 2000)
        for path, head, opening, closing in [
            ("a.py", "x = ", "f(\n", ")"),
            ("a.ts", "x = ", "{a:\n", "}"),
            ("a.rs", "fn f() {}\nm! ", "{\n", "}"),
            ("config.json", "", '{"a":\n', "}"),
            ("config.yml", "a: ", "[\n ", "]"),
        ]
    },
}


@pytest.mark.parametrize(("path", "head", "tail"), EXTREMES.values(), ids=EXTREMES)
def test_an_extreme_file_still_gives_its_conflict(scene, path, head, tail):
    padding = "\n" * 1000  # Or it would be passed over as minified.
    base, ours, theirs = (f"{head}{padding} {tail.replace('1', digit)}\n".encode() for digit in "123")
    sides = scene({}, {path: ours}, {path: theirs})
    assert "merge_conflict" in [each.kind for each in sides.compare().collisions]
    assert mend_file(base, ours, theirs, path) is None
