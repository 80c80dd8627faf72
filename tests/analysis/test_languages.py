"""Each kind of collision, and its near misses, in each language. `test_oracles` confirms the same cases."""

import pytest
from analysis.cases import go, java, javascript, python, rust, typescript
from analysis.scenes import summary

CASES = [
    pytest.param(language.BASE, case, id=f"{language.__name__.rpartition('.')[2]}: {case.name}")
    for language in (go, java, javascript, python, rust, typescript)
    for case in language.CASES
]


@pytest.mark.parametrize(("base", "case"), CASES)
def test_case(scene, base, case):
    pair = scene(base, case.change, case.use)

    comparison = pair.compare()

    assert summary(comparison) == ([case.expected] if case.expected else [])
    assert comparison.skipped == []
    for collision in comparison.collisions:
        assert {place.side for place in collision.locations} == {"ours", "theirs"}
        assert pair.may_collide()
