import itertools

import pytest
from analysis.scenes import Scene


@pytest.fixture
def scene(tmp_path):
    """Builds a `Scene` from the base's files and each side's edits."""
    numbers = itertools.count()
    return lambda base, ours, theirs: Scene(tmp_path / f"scene-{next(numbers)}", base, ours, theirs)
