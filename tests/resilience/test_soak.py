from resilience.soak import soak


def test_a_short_soak_loses_nothing(world):
    problems, tally = soak(world, agents=4, seconds=3, seed=1)
    assert problems == []
    assert tally["commands"] >= 4
