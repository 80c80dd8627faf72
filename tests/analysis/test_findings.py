"""What a finding says, and where it points."""

from analysis.scenes import Append, summary

BASE = {"billing.py": "RATE = 2\n\n\ndef charge(amount):\n    fee = amount * RATE\n    return amount + fee\n"}
RENAME = {"billing.py": ("charge", "charge_card")}
CALL = {"checkout.py": "import billing\n\nbilling.charge(1)"}


def places(collision):
    return [(place.side, place.path, place.line, place.role, place.text) for place in collision.locations]


def test_overloads_that_only_describe_a_function_change_nothing(scene):
    base = {"a.py": "from typing import overload\n\ndef edit(text: Text | None): ..."}
    described = {"a.py": ("def edit", "@overload\ndef edit(text: Text): ...\n@overload\ndef edit(): ...\ndef edit")}
    assert scene(base, described, {"b.py": "from a import edit\n\nedit('a')"}).compare().collisions == []


def test_a_rename_names_both_lines_and_the_new_name(scene):
    [collision] = scene(BASE, RENAME, CALL).compare().collisions

    assert "`charge` is now `charge_card`, in billing.py:4" in collision.explanation
    assert "use `charge_card`" in collision.suggestion
    assert places(collision) == [
        ("ours", "billing.py", 4, "change", "def charge_card(amount):"),
        ("theirs", "checkout.py", 3, "use", "billing.charge(1)"),
    ]
    assert (collision.evidence["old_name"], collision.evidence["new_name"]) == ("charge", "charge_card")


def test_a_move_names_the_new_file(scene):
    move = {"billing.py": "RATE = 2", "cards.py": "def charge(amount):\n    fee = amount * 2\n    return amount + fee"}

    [collision] = scene(BASE, move, CALL).compare().collisions

    assert "from billing.py to cards.py:1" in collision.explanation
    assert collision.evidence["change"] == "move"


def test_an_unrelated_addition_is_not_taken_for_a_rename(scene):
    swap = {"billing.py": "RATE = 2\n\n\ndef greet(name):\n    print('hello', name)"}

    [collision] = scene(BASE, swap, CALL).compare().collisions

    assert collision.evidence["change"] == "remove"


def test_one_cause_is_one_finding_that_lists_every_file_and_counts_every_use(scene):
    uses = {f"use_{number}.py": "import billing\n" + "billing.charge(1)\n" * 30 for number in range(3)}

    [collision] = scene(BASE, RENAME, uses).compare().collisions

    assert collision.evidence["uses"] == 90
    assert len(collision.locations) <= 21
    assert {place.path for place in collision.locations} == {"billing.py", *uses}


def test_the_key_survives_moving_lines(scene):
    lower = {"billing.py": ("RATE = 2", "# Billing.\n\nRATE = 2", "charge", "charge_card")}

    [before], [after] = (scene(BASE, change, CALL).compare().collisions for change in (RENAME, lower))

    assert before.key == after.key
    assert before.locations[0].line != after.locations[0].line


def test_a_line_is_counted_in_its_own_side(scene):
    base = {"billing.py": "import json\n\nA = 1\nB = 2\nC = 3\n"}

    [collision] = (
        scene(base, {"billing.py": ("import json\n\n", "")}, {"billing.py": Append("json.x")}).compare().collisions
    )

    assert [(place.side, place.line) for place in collision.locations] == [("ours", 1), ("theirs", 6)]


def test_a_side_s_own_unfinished_rename_is_no_collision(scene):
    base = BASE | {"checkout.py": "import billing\n\n\ndef pay():\n    billing.charge(1)\n    return 1\n"}

    assert summary(scene(base, RENAME, {"checkout.py": ("return 1", "return 2")}).compare()) == []


def test_a_use_is_new_by_occurrence(scene):
    base = BASE | {
        "checkout.py": "import billing\n\n\ndef pay():\n    billing.charge(1)\n    a = 1\n    b = 2\n    return 1\n"
    }
    thorough = RENAME | {"checkout.py": ("charge", "charge_card")}

    [collision] = scene(base, thorough, {"checkout.py": ("return 1", "billing.charge(1)")}).compare().collisions

    assert collision.locations[-1].line == 8


def test_a_use_follows_its_file_when_the_other_side_moves_it(scene):
    base = BASE | {"checkout.py": "import billing\n\nA = 1\nB = 2\n"}
    move = RENAME | {"checkout.py": None, "till.py": base["checkout.py"]}

    [collision] = scene(base, move, {"checkout.py": Append("billing.charge(1)")}).compare().collisions

    assert places(collision)[-1] == ("theirs", "checkout.py", 5, "use", "billing.charge(1)")


def test_a_key_that_both_add_to_one_literal(scene):
    base = {"table.ts": "export const table = {\n  a: 1,\n  b: 2,\n  c: 3,\n  d: 4,\n}"}

    pair = scene(base, {"table.ts": ("  a: 1,", "  z: 0,\n  a: 1,")}, {"table.ts": ("  d: 4,", "  d: 4,\n  z: 9,")})

    assert summary(pair.compare()) == ["duplicate_definition HIGH table.z"]


def test_a_key_that_both_add_to_one_map(scene):
    base = {"a.go": 'package a\n\nvar table = map[string]int{\n"a": 1,\n"b": 2,\n"c": 3,\n}'}

    pair = scene(base, {"a.go": ('"a": 1,', '"z": 0,\n"a": 1,')}, {"a.go": ('"c": 3,', '"c": 3,\n"z": 9,')})

    [collision] = pair.compare().collisions
    assert (collision.kind, collision.severity) == ("duplicate_definition", "HIGH")
    assert [(place.side, place.line) for place in collision.locations] == [("ours", 4), ("theirs", 7)]


def test_a_member_that_a_dependency_may_supply_is_not_high(scene):
    base = {"form.py": "from lib import Base\n\n\nclass Form(Base):\n    def clean(self): ...\n\n\nBase().clean()"}

    pair = scene(base, {"form.py": ("def clean(self): ...", "pass")}, {"use.py": "import form\n\nform.Form().clean()"})

    assert summary(pair.compare()) == ["broken_reference MEDIUM Form.clean"]


def test_a_long_chain_of_calls_keeps_its_type(scene):
    base = {"b.py": "class B:\n    def then(self) -> 'B': ...\n    def end(self): ...\n\n\ndef end(): ..."}

    pair = scene(base, {"b.py": ("end(self)", "stop(self)")}, {"use.py": f"import b\nb.B(){'.then()' * 80}.end()"})

    assert summary(pair.compare()) == ["broken_reference HIGH B.end"]


def test_a_changed_signature_is_given_before_and_after(scene):
    [collision] = scene(BASE, {"billing.py": ("(amount)", "(amount, currency)")}, CALL).compare().collisions

    assert collision.explanation == (
        "ours changed `charge(amount)` to `charge(amount, currency)`, in billing.py. "
        "New code in theirs does not pass `currency`."
    )


def test_a_named_argument_is_judged_by_its_name_where_both_sides_add_to_one_call(scene):
    text = "def edit(\n    a: int,\n    b: int,\n    c: int,\n): ...\n\n\nedit(\n    a=1,\n    b=2,\n    c=n,\n)"
    ours = {"a.py": ("    a: int,\n", "    a: int,\n    name: Name,\n", "a=1,\n", "a=1,\n    name=n,\n")}
    theirs = {"a.py": ("    b: int,\n", "    b: int,\n    size: Size,\n", "b=2,\n", "b=2,\n    size=n,\n")}
    assert scene({"a.py": text}, ours, theirs).compare().collisions == []
