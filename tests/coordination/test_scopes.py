import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accord.analysis.results import Touch
from accord.coordination.clashes import find_clash
from accord.coordination.observations import Observation, scope_of
from accord.coordination.prose import complete_scopes, likeness
from accord.coordination.scopes import ADDITIVE, DESTRUCTIVE, KINDS, Overlap, Scope, overlap, parse_scope
from accord.errors import AccordError

KEYS = st.lists(st.sampled_from(["Cart", "cart_item", "CartItem", "py", "*", "é"]), min_size=1, max_size=3).flatmap(
    lambda parts: st.sampled_from([".", "/", "::"]).map(lambda separator: separator.join(parts))
)
SCOPES = st.builds(Scope, st.sampled_from(KINDS), KEYS, st.sampled_from(ADDITIVE + DESTRUCTIVE))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("symbol:Oven.heat", "symbol:oven::heat()", Overlap.SAME),
        ("file:./src//a.py", "file:src\\lib\\..\\a.py", Overlap.SAME),
        ("api:get /ovens/{id}/", "api:GET /ovens/<int:oven>?full=1", Overlap.SAME),
        ("component:Oven Timer", "component:oven-timer", Overlap.SAME),
        ("env:$OVEN_URL", "env:OVEN_URL", Overlap.SAME),
        ("symbol:Oven", "symbol:Oven#heat", Overlap.CONTAINS),
        ("schema:ovens", 'schema:"ovens"."watts"', Overlap.CONTAINS),
        ("file:src/**", "file:src/a/b.py", Overlap.CONTAINS),
        ("file:src/*.py", "file:src/b.py", Overlap.CONTAINS),
        ("api:/ovens", "api:POST /ovens", Overlap.CONTAINS),
        ("api:/v1/*", "api:GET /v1/ovens/:id", Overlap.CONTAINS),
        ("symbol:kitchen.Oven", "symbol:Oven.heat", Overlap.PERHAPS),
        ("symbol:src/kitchen.py::Oven", "symbol:Oven", Overlap.PERHAPS),
        ("file:src/oven_timer.py", "symbol:OvenTimer", Overlap.PERHAPS),
        ("symbol:kitchen.Oven", "symbol:factory.Oven", None),
        ("symbol:Oven", "symbol:OvenTimer", None),
        ("api:GET /ovens", "api:POST /ovens", None),
        ("api:GET /ovens", "api:GET /ovens/{id}", None),
        ("file:app/[id].ts", "file:app/i.ts", None),
    ],
)
def test_spellings_and_containment(one, other, expected):
    assert overlap(parse_scope(one), parse_scope(other)) is expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Oven", "has no kind"),
        ("symbl:Oven", "Did you mean `symbol`?"),
        ("symbol:Oven=remov", "Did you mean `remove`?"),
        ("symbol:", "needs a key"),
        ("symbol:..=add", "needs a key"),
        ("symbol:Oven,file:oven.py", "several scopes"),
        ("symbol:" + "x" * 501, "over 500"),
    ],
)
def test_a_malformed_scope_is_explained(text, complaint):
    with pytest.raises(AccordError) as raised:
        parse_scope(text)
    assert complaint in " ".join([raised.value.message, *raised.value.hints])


@pytest.mark.parametrize(
    ("summary", "operation"),
    [
        ("Replace Oven with a kiln", "replace"),
        ("remove the legacy `Oven` class.", "remove"),
        ("Delete Hob and Oven", "remove"),
        ("Rename Oven to Stove", "rename"),
        ("Migrate Oven from gas to induction", "migrate"),
        ("Add Oven", "add"),
        ("Add a timer to Oven", "extend"),
        ("Replace Oven's door", "modify"),
        ("Replace Oven.door with glass", "modify"),
        ("Replace Oven with a fake in the unit tests", "modify"),
        ("Delete the Oven test", "modify"),
        ("Remove Oven from the brochure", "modify"),
        ("Remove Oven if nobody minds", "modify"),
        ("Remove OvenTimer", "modify"),
        ("Do not remove Oven", "modify"),
    ],
)
def test_a_summary_destroys_only_beyond_doubt(summary, operation):
    scopes = complete_scopes(summary, [parse_scope("symbol:Oven"), parse_scope("symbol:Hob")])
    assert scopes[0].operation == operation


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("Cache recipe searches", "Add caching for recipe search", True),
        ("レシピ検索をキャッシュする", "レシピ検索をキャッシュする。", True),
        ("Add paging to the recipe list", "Add paging to the pantry list", False),
        ("Convert cups to grams", "Convert grams to cups", False),
        ("Warn cooks who are busy", "Warn cooks who are not busy", False),
        ("Add the recipe export", "Remove the recipe export", False),
    ],
)
def test_the_same_work_in_other_words(one, other, is_alike):
    assert (likeness(one, other) >= 0.7) is is_alike


@settings(max_examples=500)
@given(SCOPES, SCOPES)
def test_a_clash_is_the_same_from_either_side(one, other):
    forth, back = find_clash(one, other), find_clash(other, one)
    assert (forth and (forth.kind, forth.severity)) == (back and (back.kind, back.severity))


@settings(max_examples=500)
@given(SCOPES, st.sampled_from(["file", "symbol"]), KEYS.filter(lambda key: "*" not in key))
def test_the_quick_sieve_loses_no_overlap(scope, kind, key):
    touch = Touch(kind, key, "modify", "a.py", 1)
    kept = Observation("side", "agent", None, "", [touch]).touches_near(scope)
    assert kept == [touch] or overlap(scope, scope_of(touch)) is None


@given(st.text(max_size=30), st.sampled_from(KINDS))
def test_any_text_is_a_scope_or_a_clear_error(key, kind):
    try:
        scope = parse_scope(f"{kind}:{key}")
    except AccordError as error:
        assert error.hints  # noqa: PT017
    else:
        assert overlap(scope, scope) is Overlap.SAME
