import random
import subprocess
import sys
from pathlib import Path

import pytest
from resilience.scenes import SCENES, try_each
from resilience.world import IS_THOROUGH


@pytest.mark.parametrize("set_up", SCENES)
def test_a_command_killed_at_any_step_can_be_run_again(world, tmp_path, set_up):
    scene, log = set_up(world), tmp_path / "steps"
    world.save(tmp_path / "copy")

    def kill_at(step):
        command = [sys.executable, Path(__file__).with_name("dying.py"), str(step), log, *scene.command]
        subprocess.run(command, cwd=world.path, start_new_session=True, stdout=subprocess.DEVNULL, timeout=300)
        return log.read_text().splitlines()[-1]

    world.go_back_to(tmp_path / "copy")
    kill_at(0)
    steps = range(1, len(log.read_text().splitlines()) + 1)
    # The later half is where a command has begun to change things.
    chosen = steps if IS_THOROUGH else random.Random(set_up.__name__).sample(steps[len(steps) // 2 :], 1)
    print(f"{len(chosen)} of {len(steps)} steps")
    try_each(world, scene, chosen, kill_at, tmp_path / "copy")
