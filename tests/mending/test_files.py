"""What `mend_file` promises beyond the merge itself: its notes, awkward bytes, and its limits."""

import time

import pytest
from mending.conflicts import versions

from accord.mending.files import mend_file
from accord.mending.outline import MAX_BYTES, MAX_DEPTH


def mend(marked, path="a.py"):
    return mend_file(*versions(marked)[:3], path)


@pytest.mark.parametrize(
    ("path", "marked", "notes"),
    [
        ("a.py", "def prompt(a«, b=1¦, c=2»): ...\n", ["both added parameters to `prompt`"]),
        ("a.py", "x = ui.ask(a«, b=1¦, c=2»)\n", ["both added arguments to `ask`"]),
        ("a.py", "«import a\n¦import b\n»f()\n", ["both added imports to the file"]),
        ("a.py", "class A:\n    x = 1\n«    def a(): ...\n¦    def b(): ...\n»", ["both added definitions to `A`"]),
        ("a.py", "def f():\n    a(«1¦2¦1»)\n    b(«1¦1¦2»)\n", ["both edited separate parts of `f`"]),
        ("a.py", "a = «1¦2¦2»\n", ["both made the same edit"]),
        ("a.json", '{"scripts": {"a": 1«, "b": 2¦, "c": 3»}}', ["both added keys to `scripts`"]),
    ],
)
def test_notes_say_what_was_mended_and_where(path, marked, notes):
    assert mend(marked, path).notes == notes


def test_bytes_that_are_not_utf8_are_kept():
    head = b"# coding: latin-1\nx = [\n    'caf\xe9',\n"
    ours, theirs = b"    'th\xe9',  # \xff\n", b"    'cr\xe8me',\n"
    mended = mend_file(head + b"]\n", head + ours + b"]\n", head + theirs + b"]\n", "a.py")
    assert mended.content == head + ours + theirs + b"]\n"


def test_a_change_of_line_endings_reaches_the_other_sides_lines():
    mended = mend_file(b"a = 1\n", b"a = 1\r\nb = 2\r\n", b"a = 1\nc = 3\n", "a.py")
    assert mended.content == b"a = 1\r\nb = 2\r\nc = 3\r\n"


def test_mixed_line_endings_are_left_as_they_are():
    base = b"a = 1\r\nb = 2\n"
    assert mend_file(base, base + b"c = 3\n", b"z = 0\r\n" + base, "a.py").content == b"z = 0\r\n" + base + b"c = 3\n"


def test_json_with_comments_is_mended():
    base, ours, theirs, expected = versions('{\n  // Why.\n  "a": 1«,\n  "b": 2¦,\n  "c": 3»\n}\n')
    assert mend_file(base, ours, theirs, "tsconfig.json").content == expected


def test_a_binary_file_is_left():
    assert mend("\0\n«a\n¦b\n»", "CHANGES") is None


def test_a_file_past_the_size_limit_is_left():
    assert mend(f"x = '{'a' * (MAX_BYTES - 100)}'\n«b = 1\n¦c = 1\n»")
    assert mend(f"x = '{'a' * MAX_BYTES}'\n«b = 1\n¦c = 1\n»") is None


@pytest.mark.parametrize(("depth", "is_mended"), [(MAX_DEPTH - 5, True), (MAX_DEPTH, False), (50_000, False)])
def test_edits_past_the_depth_limit_are_left(depth, is_mended):
    assert bool(mend("[" * depth + "0«, 1¦, 2»" + "]" * depth, "a.json")) == is_mended


@pytest.mark.parametrize(
    ("path", "nested"),
    [
        ("a.py", "".join(" " * level + "if x:\n" for level in range(900)) + " " * 900 + "f('a')\n«a = 1\n¦b = 1\n»"),
        ("a.yml", "x:\n" + "- " * 900 + "y\n«a: 1\n¦b: 1\n»"),
    ],
    ids=["python", "yaml"],
)
def test_indentation_that_would_crash_the_parser_is_left(path, nested):
    assert mend(nested, path) is None


def test_cost_grows_in_step_with_the_edits():
    def seconds(count):
        sides = versions("".join(f"def f{n}(a«, b=1¦, c=1»):\n    return {n}\n" for n in range(count)))[:3]
        started = time.process_time()
        assert mend_file(*sides, "a.py")
        return time.process_time() - started

    assert seconds(600) < 30 * seconds(60)
