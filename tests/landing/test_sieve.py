from hypothesis import given, settings
from hypothesis import strategies as st

from accord.landing.sieve import Sieve, Sighting


def run(count, slots, sight):
    sieve = Sieve(count)
    while groups := sieve.next_groups(slots):
        assert len(groups) <= slots
        assert len(sieve.seen) <= 6 * count + 2 * slots, "it should have given up by now"
        sieve.seen |= {group: sight(group, len(sieve.seen) + place) for place, group in enumerate(groups)}
    return sieve


@settings(max_examples=300)
@given(st.lists(st.booleans(), min_size=2, max_size=40), st.integers(2, 9), st.booleans())
def test_it_finds_exactly_the_bad_changes(badness, slots, is_named):
    def sight(group, _run):
        bad = tuple(place for place in group if badness[place])
        return Sighting(not bad, bad if is_named else ())

    sieve = run(len(badness), slots, sight)
    assert sieve.has_answer or all(badness)
    assert all(badness) or list(sieve.suspects) == [place for place, is_bad in enumerate(badness) if is_bad]


@settings(max_examples=300)
@given(st.integers(2, 20), st.integers(2, 5), st.data())
def test_neither_one_flaky_run_nor_the_earlier_of_two_that_clash_is_blamed(count, slots, data):
    places = st.integers(0, count - 1)
    flaky, named = data.draw(st.integers(0, 8)), data.draw(places)
    clash = data.draw(st.none() | st.sets(places, min_size=2, max_size=2))

    def sight(group, number):
        fails = clash <= set(group) if clash else number == flaky
        return Sighting(not fails, (named,) if fails and named in group else ())

    sieve = run(count, slots, sight)
    assert not sieve.has_answer or sieve.suspects in ((), (max(clash or [-1]),))
    assert not sieve.has_answer or sieve.seen[sieve.rest].passed


def test_a_target_that_fails_is_noticed_early():
    sieve = run(100, 3, lambda group, _run: Sighting(False))
    assert not sieve.has_answer
    assert len(sieve.seen) <= 9
