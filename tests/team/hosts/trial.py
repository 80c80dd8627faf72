"""Three hosts share one database and one remote, while workers are killed, PostgreSQL crashes and a host is cut off.

sudo python tests/team/hosts/trial.py [--agents 32] [--tasks 500] [--cut 60]
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))
from network import Network

from support import Repo, wait_until

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
COLLISIONS = 5


def make_remote(folder):
    (folder / "seed").mkdir()
    seed = Repo(folder / "seed")
    seed.git("init", "--quiet", "--initial-branch=main")
    seed.git("config", "user.name", "Seed"), seed.git("config", "user.email", "seed@example.com")
    modules = {f"part{number}.py": "def charge(amount):\n    return amount\n" for number in range(COLLISIONS)}
    seed.commit(modules | {"accord.toml": '[checks]\ntest = "sleep 0.2"\n'})
    seed.git("clone", "--quiet", "--bare", "--config=core.logAllRefUpdates=true", ".", folder / "remote.git")
    return Repo(folder / "remote.git")


def commit(host, branch, file, text):
    """Returns the moment before the commit."""
    host.run("git", "worktree", "add", "--quiet", f"../{branch}")
    (host.home / branch / file).write_text(text)
    host.run("git", "add", file, cwd=host.home / branch)
    time.sleep(1)
    started = time.perf_counter()
    host.run("git", "commit", "--quiet", f"--message={branch}", cwd=host.home / branch)
    return started


def await_row(network, clauses):
    try:
        wait_until(lambda: network.query(f"SELECT 1 {clauses}"), 60)
    except AssertionError:
        logs = [log.read_text() for log in network.folder.glob("*/serve.log")]
        print(clauses, *network.query("SELECT at, kind, subject FROM events ORDER BY seq"), *logs, sep="\n")
        raise


def time_collisions(network, one, other):
    """From a commit on one host until both agents have the warning, with `accord serve` running on each."""
    logs = {host: network.enter_context((host.home / "serve.log").open("w")) for host in (one, other)}
    servers = [network.keep(host.start("accord", "serve", stdout=subprocess.PIPE, stderr=logs[host])) for host in logs]
    for server, log in zip(servers, logs.values(), strict=True):
        assert server.stdout.readline(), Path(log.name).read_text()
    waits = []
    for number in range(COLLISIONS):
        commit(one, f"renamer{number}", f"part{number}.py", "def charge_card(amount):\n    return amount\n")
        await_row(network, f"FROM events WHERE kind = 'work.shared' AND subject = 'renamer{number}'")
        started = commit(other, f"caller{number}", f"use{number}.py", f"from part{number} import charge\n")
        for agent in (f"renamer{number}", f"caller{number}"):
            await_row(network, f"FROM messages WHERE kind = 'finding' AND recipient = '{agent}'")
        waits.append(time.perf_counter() - started)
    for server in servers:
        server.terminate()
        assert server.wait() == 0
    for number, (host, name) in itertools.product(range(COLLISIONS), [(one, "renamer"), (other, "caller")]):
        host.run("git", "worktree", "remove", f"../{name}{number}")
    return waits


def run_fleet(network, hosts, options):
    """Returns what was done to it, and what the agents were told."""
    chance, log = random.Random(options.seed), network.folder / "agents.log"
    (network.folder / "plan.json").write_text(json.dumps([{"title": f"Task {n}"} for n in range(options.tasks)]))
    hosts[0].run("accord", "project", "create", "Ship")
    hosts[0].run("accord", "project", "plan", network.folder / "plan.json")
    workers = {host: network.keep(host.start("accord", "worker", **QUIET)) for host in hosts}
    with log.open("w") as errors:
        script = [sys.executable, Path(__file__).with_name("agent.py")]
        agents = [
            network.keep(host.start(*script, f"agent-{number}", str(options.cut * 3 // 4), stdout=errors))
            for number, host in zip(range(options.agents), itertools.cycle(hosts))
        ]
    harm, kill_at, mend_at, deadline = Counter(), 0, None, time.monotonic() + 300 + 4 * options.tasks
    while any(agent.poll() is None for agent in agents):
        assert time.monotonic() < deadline, network.query("SELECT status, count(*) FROM tasks GROUP BY status")
        ((taken,),) = network.query("SELECT count(*) FROM tasks WHERE status != 'open'")
        if taken > options.tasks * 0.15 and not harm["hosts cut off"]:
            hosts[2].set_connected(False)
            harm["hosts cut off"], mend_at = 1, time.monotonic() + options.cut
        if mend_at and time.monotonic() > mend_at:
            hosts[2].set_connected(True)
            mend_at = None
        if taken > options.tasks * 0.35 * (harm["database crashes"] + 1):
            network.cluster.stop()
            time.sleep(2)
            network.cluster.start()
            harm["database crashes"] += 1
        if taken and time.monotonic() > kill_at:
            host, kill_at = chance.choice(hosts), time.monotonic() + chance.uniform(4, 12)
            workers[host].kill()
            workers[host] = network.keep(host.start("accord", "worker", **QUIET))
            harm["workers killed"] += 1
        time.sleep(0.5)
    assert [agent.returncode for agent in agents] == [0] * options.agents, log.read_text()[-2000:]
    return harm, Counter(line.split()[0] for line in log.read_text().splitlines())


def verify(network, host, remote, tasks):
    """Returns how many tasks went to a second agent."""
    assert network.query("SELECT status, count(*) FROM tasks GROUP BY status") == [("done", tasks)]
    holders, handed_on = {}, 0
    for kind, task, payload in network.query(
        "SELECT kind, subject, payload FROM events WHERE kind ~ '^task[.]' ORDER BY seq"
    ):
        holder = json.loads(payload).get("holder")
        assert not holder or holders.get(task) in (None, holder), f"{task} had two holders"
        handed_on += kind == "task.open"
        holders[task] = holder
    written = Counter(remote.git("log", "--format=", "--name-only", "main", "--", "task-*").split())
    assert written == {f"task-{number}.txt": 1 for number in range(1, tasks + 1)}, "a change landed twice, or never"
    for task, holder in holders.items():
        assert remote.git("show", f"main:{task}.txt") == holder, f"{task} landed as another's work"
    passed = {tree for (tree,) in network.query("SELECT fingerprint FROM evidence WHERE passed")}
    first = remote.git("rev-parse", f"{remote.git('rev-list', '--max-parents=0', 'main')}^{{tree}}")
    assert set(remote.git("log", "--walk-reflogs", "--format=%T", "main").split()) - {first} <= passed
    assert json.loads(host.run("accord", "--json", "events", "audit"))["data"]["valid"]
    return handed_on


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=32)
    parser.add_argument("--tasks", type=int, default=500)
    parser.add_argument("--cut", type=int, default=60, help="seconds for which a host is cut off")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Network(Path(scratch)) as network:
        remote, hosts = make_remote(network.folder), network.build(3)
        waits = time_collisions(network, *hosts[:2])
        print(f"A collision reached both agents {min(waits):.2f} to {max(waits):.2f} s after its commit.", flush=True)
        started = time.perf_counter()
        harm, errors = run_fleet(network, hosts, options)
        elapsed = time.perf_counter() - started
        ((commits,),) = network.query("SELECT count(*) FROM events")
        handed_on = verify(network, hosts[0], remote, options.tasks)
    print(f"{options.agents} agents took {options.tasks} tasks to landed in {elapsed:.0f} s, with {commits:,} events.")
    print(f"Meanwhile: {dict(harm)}. Leases that ran out: {handed_on}. Errors that agents retried: {dict(errors)}.")
    print("Each task had one holder at a time and landed once, on a tested tree. The audit passed.")


if __name__ == "__main__":
    main()
