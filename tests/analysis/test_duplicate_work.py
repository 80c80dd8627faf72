import pytest
from analysis.scenes import summary

PYTHON = """
def NAME(ITEMS, LIMIT):
    TOTAL = 0
    for EACH in ITEMS:
        if EACH.price > LIMIT and not EACH.is_refunded:
            TOTAL += round(EACH.price * EACH.quantity, 2)
    return max(TOTAL, 0)
"""
TYPESCRIPT = """
export const NAME = (ITEMS: Item[], LIMIT: number) => {
  let TOTAL = 0;
  for (const EACH of ITEMS) {
    if (EACH.price > LIMIT && !EACH.isRefunded) TOTAL += Math.round(EACH.price * EACH.quantity);
  }
  return Math.max(TOTAL, 0);
};
"""
GO = """
package shop
func NAME(ITEMS []Item, LIMIT int) int {
    TOTAL := 0
    for _, EACH := range ITEMS {
        if EACH.Price > LIMIT && !EACH.IsRefunded { TOTAL += round(EACH.Price * EACH.Quantity) }
    }
    return max(TOTAL, 0)
}
"""
JAVA = """
class Sums { int NAME(Item[] ITEMS, int LIMIT) {
    int TOTAL = 0;
    for (Item EACH : ITEMS) {
        if (EACH.price > LIMIT && !EACH.isRefunded) TOTAL += Math.round(EACH.price * EACH.quantity);
    }
    return Math.max(TOTAL, 0);
} }
"""
RUST = """
fn NAME(ITEMS: &[Item], LIMIT: i32) -> i32 {
    let mut TOTAL = 0;
    for EACH in ITEMS {
        if EACH.price > LIMIT && !EACH.is_refunded { TOTAL += round(EACH.price * EACH.quantity); }
    }
    TOTAL.max(0)
}
"""
OUR_NAMES = "revenue orders floor result order"
THEIR_NAMES = "takings sales least amount sale"


def named(template, names):
    for placeholder, name in zip(("NAME", "ITEMS", "LIMIT", "TOTAL", "EACH"), names.split(), strict=True):
        template = template.replace(placeholder, name)
    return template


@pytest.mark.parametrize(
    ("suffix", "template"),
    [("py", PYTHON), ("ts", TYPESCRIPT), ("go", GO), ("java", JAVA), ("rs", RUST)],
    ids=["python", "typescript", "go", "java", "rust"],
)
def test_one_function_under_two_names_is_found(scene, suffix, template):
    sides = scene({}, {f"a/a.{suffix}": named(template, OUR_NAMES)}, {f"b/b.{suffix}": named(template, THEIR_NAMES)})
    (found,) = sides.compare().collisions
    assert (found.kind, found.severity) == ("duplicate_work", "MEDIUM")
    assert "takings" in found.explanation
    assert sides.may_collide()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.py", named(PYTHON, THEIR_NAMES).replace("price", "weight").replace("quantity", "boxes")),
        ("tests/test_b.py", named(PYTHON, THEIR_NAMES)),
        ("b.py", named(PYTHON, THEIR_NAMES).replace("takings", "__call__")),
    ],
    ids=["other data", "a test", "boilerplate"],
)
def test_what_merely_looks_alike_is_silent(scene, path, text):
    assert summary(scene({}, {"a.py": named(PYTHON, OUR_NAMES)}, {path: text}).compare()) == []


def test_a_twin_may_have_a_line_more(scene):
    logged = named(PYTHON, THEIR_NAMES).replace("    return", "    print(amount)\n    return")
    comparison = scene({}, {"a.py": named(PYTHON, OUR_NAMES)}, {"b.py": logged}).compare()
    assert summary(comparison) == ["duplicate_work MEDIUM revenue"]


def test_the_same_change_is_found(scene):
    base, fix = {"a.py": named(PYTHON, OUR_NAMES)}, {"a.py": ("> floor", ">= floor")}
    assert summary(scene(base, fix, fix | {"b.py": "x = 1"}).compare()) == ["duplicate_work MEDIUM a.py"]


def test_the_same_import_is_not_the_same_work(scene):
    base, imports = {"a.py": named(PYTHON, OUR_NAMES)}, {"a.py": ("def ", "import os\nimport re\ndef ")}
    assert summary(scene(base, imports, imports).compare()) == []
