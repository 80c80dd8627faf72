"""Have many agents work on one repository at once, kill their commands at random, and check what is left.

    PYTHONPATH=tests python -m resilience.soak --agents 32 --seconds 600

Each agent is a thread that runs one `accord` process after another, so that many are always running at once.
"""

import argparse
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from resilience.world import World, home_under

from support import ACCORD, Repo

GLANCES = ["check", "status", "queue", "cleanup", "task list", "workspace list", "queue run"]


class StoppedError(Exception):
    pass


class Soak:
    def __init__(self, world, seconds, kill_rate):
        self.world, self.kill_rate = world, kill_rate
        self.deadline = time.monotonic() + seconds
        self.usual_seconds = {}
        self.tally, self.errors, self.lock = Counter(), Counter(), threading.Lock()
        # What was written, and what Accord said that it had done.
        self.written, self.landed, self.queued, self.tasks, self.notes = set(), set(), set(), set(), set()

    def count(self, counter, what):
        with self.lock:
            counter[what] += 1

    def attempt(self, chance, *words):
        """None if it was killed."""
        kind, started = " ".join(words[:2] if words[0] != "land" else words[:1]), time.monotonic()
        patience = (
            chance.uniform(0.2, 1) * self.usual_seconds.get(kind, 1) if chance.random() < self.kill_rate else None
        )
        pipe = subprocess.PIPE
        command = [*ACCORD, "--json", *words]
        with subprocess.Popen(
            command, cwd=self.world.path, stdout=pipe, stderr=pipe, start_new_session=True
        ) as process:
            self.count(self.tally, "commands")
            try:
                stdout, stderr = process.communicate(timeout=patience)
            except subprocess.TimeoutExpired:
                self.kill(chance, process.pid)
                return None
        self.usual_seconds[kind] = time.monotonic() - started
        if stdout:
            return json.loads(stdout)
        return {"ok": False, "error": {"code": "CRASH", "message": stderr.decode()[-500:]}}

    def kill(self, chance, pid):
        with suppress(ProcessLookupError):
            chance.choice([os.kill, os.killpg])(pid, signal.SIGKILL)
            self.count(self.tally, "kills")

    def call(self, chance, *words, unless=()):
        """Again until it answers, as an agent would. An error is a problem, `unless` it has one of those codes."""
        while time.monotonic() < self.deadline:
            reply = self.attempt(chance, *words)
            if reply and reply["ok"]:
                return reply["data"]
            if reply and reply["error"]["code"] in unless:
                return None
            if reply:
                self.count(self.errors, f"{' '.join(words[:2])}: {reply['error']['code']} {reply['error']['message']}")
        raise StoppedError

    def kill_workers(self, chance):
        """This world's detached workers, and not the shell that starts one."""
        while (left := self.deadline - time.monotonic()) > 0:
            time.sleep(min(left, chance.uniform(1, 5) * self.usual_seconds.get("land", 1)))
            for process in psutil.process_iter(["cwd", "cmdline"]):
                command = process.info["cmdline"] or []
                if process.info["cwd"] == str(self.world.path) and "--unattended" in command and "-c" not in command:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                        self.count(self.tally, "kills")

    def act(self, agent, seed):
        chance = random.Random(f"{seed} {agent}")
        with suppress(StoppedError):
            for turn in itertools.count():
                name = f"{agent}-{turn}"
                chance.choice([self.do_a_task, self.land_a_branch])(chance, agent, name)
                self.call(chance, *chance.choice(GLANCES).split())
                self.call(chance, "context", "save", name, "A note", f"--agent={agent}")
                self.notes.add(name)

    def write(self, folder, name):
        Repo(Path(folder)).write({f"work/{name}.py": f"def {name.replace('-', '_')}():\n    pass\n"})
        self.written.add(name)

    def do_a_task(self, chance, agent, name):
        self.tasks.add(self.call(chance, "task", "add", name)["created_tasks"][0]["id"])
        given = self.call(chance, "task", "next", f"--agent={agent}", "--lease-seconds=3600")
        if given["task"]:
            self.write(given["workspace"]["path"], name)
            finish = ["task", "finish", name, f"--agent={agent}", f"--task={given['task']['id']}"]
            if self.call(chance, *finish)["next"] in ("queue", "done"):
                self.queued.add(name)

    def land_a_branch(self, chance, agent, name):
        folder = self.call(chance, "workspace", "new", name, f"--agent={agent}")["path"]
        self.write(folder, name)
        if chance.random() < 0.3:
            self.call(chance, "workspace", "remove", name, unless=("NOT_FOUND",))
            # If a killed call had restored it, the next finds no archive, or the name in use.
            self.call(chance, "workspace", "restore", name, unless=("NOT_FOUND", "INVALID_INPUT"))
            listed = self.call(chance, "workspace", "list")["workspaces"]
            (folder,) = (each["path"] for each in listed if each["name"] == name)
        Repo(Path(folder)).commit({"bad": name} if chance.random() < 0.2 else {}, name)
        if self.call(chance, "land", f"agent/{name}")["landed"]:
            self.landed.add(name)

    def problems(self):
        world, is_a_file = self.world, not os.environ.get("ACCORD_DB")
        world.accord("queue", "run")
        world.assert_sound()
        world.accord("task", "list")  # The board learns of a landing when it is next read.
        on_main, statuses = Counter(world.subjects()), dict(world.sql("SELECT id, status FROM tasks"))
        names = {Path(path).stem for path in world.files_on("main")}
        committed = {Path(path).stem for path in world.git("log", "--branches", "--name-only", "--format=").split()}
        on_disk = {file.stem for file in world.root.glob("**/work/*.py")}
        # A repeated `land` that races with the landing is recorded again, as one that brought nothing.
        recorded = len(world.sql("SELECT DISTINCT git_ref FROM changesets WHERE status = 'COMMITTED'"))
        notes = {key for (key,) in world.sql("SELECT key FROM context_entries")}
        self.tally["landed"] = len(names & self.written)
        return [
            *(f"{count} times: {error}" for error, count in self.errors.items()),
            *(f"{name} is lost" for name in self.written - committed - on_disk),
            *(f"{name} was acknowledged, and did not land" for name in (self.landed | self.queued) - names),
            *(f"{name} landed {count} times" for name, count in on_main.items() if count > 1),
            *(f"task {task} is lost" for task in self.tasks - statuses.keys()),
            *(f"task {task} never landed" for task, status in statuses.items() if status == "landing"),
            *(f"the note {name} is lost" for name in self.notes - notes),
            *(["the store and Git disagree on what landed"] if recorded != self.tally["landed"] else []),
            *(["the store is damaged"] if is_a_file and world.sql("PRAGMA integrity_check") != [("ok",)] else []),
        ]


def soak(world, agents, seconds, seed, kill_rate=0.2):
    """Returns what went wrong, and how much was done."""
    world.accord("project", "create", "Soak")
    run = Soak(world, seconds, kill_rate)
    with ThreadPoolExecutor(agents + 1) as pool:
        jobs = [pool.submit(run.act, f"agent{number}", seed) for number in range(agents)]
        jobs.append(pool.submit(run.kill_workers, random.Random(seed)))
    crashes = [repr(job.exception()) for job in jobs if job.exception()]
    return [*crashes, *run.problems()], run.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--agents", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="Work here, and keep it to look at.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root, path = (options.folder or Path(folder)).resolve(), os.environ["PATH"]
        os.environ.clear()
        os.environ.update(home_under(root), PATH=path, PYTHONPATH=os.pathsep.join(sys.path), GIT_CONFIG_NOSYSTEM="1")
        problems, tally = soak(World.begin(root), options.agents, options.seconds, options.seed)
    print(
        *problems, ", ".join(f"{count} {what}" for what, count in tally.items()), f"{len(problems)} problems", sep="\n"
    )
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
