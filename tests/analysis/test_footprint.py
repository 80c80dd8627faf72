"""What a side is seen to touch, the screen, and the cache."""

import subprocess
import sys

from analysis.cases import go, java, python, rust, typescript
from analysis.scenes import Scene, edited
from hypothesis import given, settings
from hypothesis import strategies as st

from accord.analysis.results import Side
from accord.analysis.source import Alignment, Source

BASE = {
    "billing.py": """
        import os


        class Billing:
            def charge(self, amount):
                return amount

            def refund(self, amount):
                return -amount

            def audit(self):
                print("audited")
    """,
    "mail.py": "def send(): ...",
}


def touches(footprint):
    return {(touch.kind, touch.key, touch.operation) for touch in footprint.touches}


def test_touches_name_what_was_done_to_each_symbol(scene):
    edits = ("def charge", "def charge_card", "-amount", "0", 'def audit(self):\n        print("audited")', "FEE = 1")

    ours, _ = scene(BASE, {"billing.py": edits, "mail.py": None}, {}).footprints()

    assert touches(ours) == {
        ("file", "billing.py", "modify"),
        ("file", "mail.py", "remove"),
        ("symbol", "Billing.charge", "rename"),
        ("symbol", "Billing.charge_card", "add"),
        ("symbol", "Billing.refund", "modify"),
        ("symbol", "Billing.audit", "remove"),
        ("symbol", "Billing.FEE", "add"),
        ("symbol", "send", "remove"),
    }


def test_a_new_use_extends_a_symbol_of_the_project_only(scene):
    code = "import json, mail\nfrom billing import Billing\n\nit = Billing()\nit.charge(len(json.dumps(mail.send())))"

    ours, _ = scene(BASE, {"use.py": code}, {}).footprints()

    assert {key for _, key, operation in touches(ours) if operation == "extend"} == {
        "Billing",
        "Billing.charge",
        "send",
    }


def test_unrelated_work_is_screened_out(scene):
    ours = {"billing.py": ("import os\n", "", "def charge", "def pay")}

    assert not scene(BASE, ours, {"mail.py": "import os\n\n\ndef send(to): os.getcwd()"}).may_collide()


def test_progress_counts_the_changed_files(scene):
    calls = []

    scene(BASE, {"a.py": "A = 1", "b.py": "B = 1"}, {}).footprints(progress=lambda *call: calls.append(call))

    assert calls == [("Reading ours", 1, 2), ("Reading ours", 2, 2)]


def test_a_cached_footprint_takes_the_name_of_the_side_that_asks(scene):
    pair = scene(BASE, {"a.rb": "puts 1"}, {})

    with pair.analyzer() as analyzer:
        footprints = [analyzer.footprint(pair.base, Side(name, pair.ours.commit)) for name in ("one", "two")]

    assert [footprint.skipped[0].side for footprint in footprints] == ["one", "two"]


CACHED_RUN = """
import pathlib, sys
from accord.analysis.analyzer import *
from accord.git.process import Git
directory, cache, base, *commits = sys.argv[1:]
objects = Objects(Git(pathlib.Path(directory), {"GIT_DIR": directory}))
objects.tree_of(base)
Git.spawn = None
analyzer = Analyzer(objects, Merger(objects, base), Cache(pathlib.Path(cache)))
sides = list(map(Side, ("ours", "theirs"), commits))
analyzer.footprint(base, sides[0])
print(len(analyzer.compare(base, *sides).collisions), "tree_sitter" in sys.modules)
"""


def test_a_cached_answer_needs_no_parser_and_no_new_git(scene, tmp_path):
    pair = scene(BASE, {"mail.py": None}, {"use.py": "import mail"})
    cache = tmp_path / "cache.db"
    pair.compare(cache=cache)
    pair.footprints(cache=cache)

    arguments = (pair.directory, cache, pair.base, pair.ours.commit, pair.theirs.commit)

    assert subprocess.check_output([sys.executable, "-c", CACHED_RUN, *arguments], text=True).split() == ["1", "False"]


@settings(max_examples=40)
@given(st.sampled_from([go, java, python, rust, typescript]), st.data())
def test_any_change_against_any_use_is_symmetric_and_passes_the_screen(tmp_path_factory, language, data):
    change, use = (data.draw(st.sampled_from(language.CASES)) for _ in range(2))
    pair = Scene(tmp_path_factory.mktemp("pair") / "repo", language.BASE, change.change, use.use)

    with pair.analyzer() as analyzer:
        swapped = analyzer.compare(pair.base, Side("theirs", pair.ours.commit), Side("ours", pair.theirs.commit))
    collisions = pair.compare().collisions

    assert [(each.key, each.severity) for each in swapped.collisions] == [
        (each.key, each.severity) for each in collisions
    ]
    assert pair.may_collide() or not collisions
    for place in (place for collision in collisions for place in collision.locations if place.text):
        assert pair.files[place.side][place.path].split("\n")[place.line - 1].strip() == place.text


@settings(max_examples=15)
@given(st.sampled_from([go, java, python, rust, typescript]), st.data())
def test_a_side_does_not_collide_with_the_same_edit(tmp_path_factory, language, data):
    case = data.draw(st.sampled_from(language.CASES))
    both = edited(edited(edited({}, language.BASE), case.change), case.use)
    edits = {**dict.fromkeys(language.BASE), **both}

    comparison = Scene(tmp_path_factory.mktemp("pair") / "repo", language.BASE, edits, edits).compare()
    assert {each.kind for each in comparison.collisions} <= {"duplicate_work"}


@given(st.lists(st.sampled_from([b"a", b" a", b"b", b"c", b""])), st.lists(st.sampled_from([b"a", b"b", b"  c", b""])))
def test_aligned_lines_have_the_same_text_and_keep_their_order(old_lines, new_lines):
    old, new = Source(b"\n".join(old_lines)), Source(b"\n".join(new_lines))
    alignment = Alignment(old, new)

    pairs = [(line, found) for line in range(1, len(old.lines) + 1) if (found := alignment.line(line))]

    assert all(old.excerpt(line) == new.excerpt(found) for line, found in pairs)
    assert [found for _, found in pairs] == sorted({found for _, found in pairs})
    assert all(1 <= alignment.nearest_line(line) <= len(new.lines) for line in range(1, len(old.lines) + 1))
