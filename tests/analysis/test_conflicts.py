"""The conflicts that Git finds, and what is still found beside them."""

import textwrap

import pytest
from analysis.scenes import Append, summary

LINES = "".join(f"line {number}\n" for number in range(1, 21))


def test_each_side_is_located_at_its_own_conflicting_line(scene):
    ours = {"a.txt": ("line 1\n", "new\nnew\nline 1\n", "line 15", "ours")}

    [collision] = scene({"a.txt": LINES}, ours, {"a.txt": ("line 15", "theirs")}).compare().collisions

    assert (collision.kind, collision.severity) == ("merge_conflict", "HIGH")
    assert [(place.side, place.line, place.text) for place in collision.locations] == [
        ("ours", 17, "ours"),
        ("theirs", 15, "theirs"),
    ]


@pytest.mark.parametrize("path", ["Cargo.lock", "docs/CHANGELOG.md"])
def test_a_file_that_tools_rewrite_is_low(scene, path):
    assert summary(scene({path: "a"}, {path: "b"}, {path: "c"}).compare()) == [f"merge_conflict LOW {path}"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"new.txt": "a"}, {"new.txt": "b"}),
        ({"old/a.txt": None}, {"old/a.txt": Append("more")}),
        ({"old/a.txt": None, "one.txt": LINES}, {"old/a.txt": None, "two.txt": LINES}),
        ({"old/a.txt": None, "one.txt": LINES}, {"old/a.txt": None}),
        ({"thing": "a file"}, {"thing/inside.txt": "a folder"}),
        ({"old/a.txt": None, "new/a.txt": LINES}, {"old/b.txt": "added"}),
        ({"old/a.txt": b"\0one"}, {"old/a.txt": b"\0two"}),
    ],
    ids=["add/add", "modify/delete", "rename/rename", "rename/delete", "file/folder", "moved folder", "binary"],
)
def test_every_kind_of_conflict_passes_the_screen_and_has_a_place_on_each_side(scene, ours, theirs):
    pair = scene({"old/a.txt": LINES, "keep.txt": "keep"}, ours, theirs)

    collisions = pair.compare().collisions

    assert pair.may_collide()
    assert {collision.kind for collision in collisions} == {"merge_conflict"}
    for collision in collisions:
        assert [place.side for place in collision.locations] == ["ours", "theirs"]
        assert pair.ours.commit not in collision.key
        assert pair.theirs.commit not in collision.key


def test_a_conflict_does_not_end_the_analysis_of_its_file(scene):
    base = {"a.py": "def charge(): ...\n\n\nA = 1\nB = 2\n"}
    ours = {"a.py": "def charge_card(): ...\n\n\nA = 1\nB = 2\nC = 3\n"}

    comparison = scene(base, ours, {"a.py": Append("charge()")}).compare()

    assert summary(comparison) == ["broken_reference HIGH charge", "merge_conflict HIGH a.py"]


def test_an_ignored_path_is_silent(scene):
    pair = scene({"gen/a.py": "def f(): ..."}, {"gen/a.py": "def g(): ..."}, {"gen/a.py": "def f(): return 1"})

    assert summary(pair.compare(ignore_paths=["gen/"])) == []
    assert pair.footprints(ignore_paths=["gen/"])[0].touches == []


def test_a_deletion_is_put_down_to_the_side_that_made_it(scene):
    [collision] = scene({"a.txt": LINES}, {"a.txt": Append("more")}, {"a.txt": None}).compare().collisions

    assert collision.explanation == "theirs deleted a.txt, and ours changed it."


def test_an_underline_in_a_conflict_is_not_taken_for_its_marker(scene):
    base = {"billing.py": "def charge(): ...", "notes.py": "import billing\n\nx = 0"}
    user = {"notes.py": ("x = 0", 'x = """\nLong title\n==========\n"""\nbilling.charge()')}
    comparison = scene(base, user, {"billing.py": ("charge", "pay"), "notes.py": ("x = 0", "x = 1")}).compare()
    assert sorted(summary(comparison)) == ["broken_reference HIGH charge", "merge_conflict HIGH notes.py"]


def test_a_conflict_in_code_that_one_side_indented_loses_no_local(scene):
    def walk(start, margin, step, end=""):
        loop = f"while it:\n    a = 1\n\n    if a:\n        it = {step}\n\n        c = 3\n    else:\n        break\n"
        body = f"    {start}\n\n{textwrap.indent(loop, margin)}\n    d = 4\n\n    return it{end}\n"
        return {"a.py": f"def walk():\n{body}\n\ndef other(): ..."}

    base, wrapped = walk("it = start()", " " * 4, "step()"), walk("with start() as it:", " " * 8, "step()")
    edited = walk("it = start(1)", " " * 4, "step(1)", " or None")
    assert summary(scene(base, wrapped, edited).compare()) == ["merge_conflict HIGH a.py"]
