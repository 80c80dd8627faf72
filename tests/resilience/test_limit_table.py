"""The sizes and depths in docs/limits.md, each just past its limit or far past it, under a cap on memory."""

import random
import sys
import tracemalloc
from pathlib import Path

import pytest
from resilience.test_limits import capped, make_huge
from resilience.world import BILLING, CALLER, RENAMED, assert_names_its_cause

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

MIB = 2**20
REQUESTS = [
    (1024, lambda n: ["task", "add", "Bake", f"--role={'x' * n}"]),
    (1024, lambda n: ["check", "x" * n]),
    (2000, lambda n: ["task", "add", "x" * n]),
    (4000, lambda n: ["coordinate", "send", "--from=ada", "--to=operator", f"--message={'x' * n}"]),
    (20_000, lambda n: ["task", "add", "Bake", f"--description={'x' * n}"]),
    (1000, lambda n: ["run", "Goal", "--agent-command=true", *["--task=x"] * n]),
    (5000, lambda n: ["land", *["x"] * n]),
    (50, lambda n: ["context", "save", "key", "text", *["--tag=x"] * n]),
    (1000, lambda n: ["task", "list", f"--limit={n}"]),
    (200_000, lambda n: ["task", "show", 1, f"--max-characters={n}"]),
    (7 * 86_400, lambda n: ["task", "next", f"--lease-seconds={n}"]),
    (600, lambda n: ["task", "check", 1, "--check=test", f"--timeout-seconds={n}"]),
]


def test_a_request_just_past_a_limit_is_refused(world):
    assert [capped(world, "agent", "register", "x" * length).status for length in (255, 256)] == [0, 2]
    world.accord("project", "create", "Goal")
    for limit, request in REQUESTS:
        assert_names_its_cause(capped(world, *request(limit + 1)).error, str(limit), f"{limit:,}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a" + ".a" * 100_000 + " = 1", "32 parts"), ("a = " + "[" * 200_000, "accord.toml")],
    ids=["long key", "deep"],
)
def test_settings_past_a_limit_are_refused(world, content, cause):
    world.write({"accord.toml": content})
    assert_names_its_cause(capped(world, "check").error, cause)


def test_a_committed_object_that_must_be_read_whole_is_refused(world):
    mine = world.worktree("mine")
    make_huge(mine.path / "accord.toml", 65 * MIB)
    mine.commit()
    assert_names_its_cause(capped(world, "workspace", "new", "more", "--target=mine").error, "64 mib")


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("claude", ".claude.json", None, "64 MiB"),
        ("codex", ".codex/AGENTS.md", None, "64 MiB"),
        ("gemini", ".gemini/trustedFolders.json", None, "64 MiB"),
        ("claude", ".claude.json", '{"a": ' + "[" * 200_000, "nests too deeply"),
        ("gemini", ".gemini/trustedFolders.json", '{"a": ' + "[" * 200_000, "nests too deeply"),
    ],
    ids=["servers", "instructions", "trust", "deep servers", "deep trust"],
)
def test_a_clients_settings_past_a_limit_stop_only_that_client(world, client, name, content, cause):
    file = make_huge(Path.home() / name)
    if content:
        file.write_text(content)
    refused, other = capped(world, "setup", client, "cursor").data["clients"]
    assert (cause in refused["error"], other["error"]) == (True, None)


def test_a_clients_settings_may_hold_a_long_text(world):
    (Path.home() / ".claude.json").write_text(f'{{"pasted": "{"x" * 8 * MIB}"}}')
    assert capped(world, "setup", "claude").status == 0


def chain(steps):
    return {
        f"link{n}.py": f"from {f'link{n + 1}' if n < steps else 'billing'} import charge\n" for n in range(steps + 1)
    }


TOO_MUCH_TO_READ = {
    "a large file": ({"extra.py": "x = 1\n" * 200_000}, "extra.py"),
    "long lines": ({"extra.py": f"x = '{'x' * 100_000}'\n"}, "extra.py"),
    "deep code": (
        {"extra.py": "import billing\nx = " + "f(\n" * 50_000 + "billing.charge" + ")\n" * 50_000},
        "extra.py",
    ),
    "a long query": ({"extra.py": "QUERY = '''SELECT a FROM b WHERE " + "(\n" * 50_000 + "'''\n"}, None),
    "a deep schema": ({"extra.proto": "message A {\n" * 50_000 + "}\n" * 50_000}, None),
    "a long chain of imports": (chain(300) | {"extra.py": "from link0 import charge\n\ncharge(1)\n"}, None),
    "endless extends": (
        {"tsconfig.json": '{"extends": "./tsconfig.json"}', "extra.ts": 'import { charge } from "@/billing"\n'},
        None,
    ),
    "many definitions": ({"old.py": "".join(f"def new_{n}():\n    return {n}\n" for n in range(3000))}, None),
}


@pytest.mark.parametrize("case", TOO_MUCH_TO_READ)
def test_code_past_a_limit_hides_no_other_collision(world, case):
    files, listed = TOO_MUCH_TO_READ[case]
    if "old.py" in files:
        world.commit({"old.py": files["old.py"].replace("new_", "old_")})
    world.branch("one", {"billing.py": RENAMED})
    world.branch("two", {"pay.py": CALLER, **files})
    report = capped(world, "check").data
    uses = [place["path"] for finding in report["findings"] for place in finding["locations"]]
    assert "pay.py" in uses
    assert not listed or listed in [*uses, *(each["path"] for each in report["skipped"])]


def test_a_crowd_of_untracked_files_is_listed_and_a_finding_shows_twenty_uses(world):
    world.worktree("one").write({"billing.py": RENAMED, **{f"crowd/{n}": b"" for n in range(10_001)}})
    world.branch("two", {f"pay{n}.py": "import billing\n" + "billing.charge(1)\n" * 500 for n in range(3)})
    report = capped(world, "check").data
    assert [each["path"] for each in report["skipped"]] == ["crowd/"]
    assert [place["role"] for place in report["findings"][0]["locations"]].count("use") == 20


def nested(depth):
    return "x = " + "[\n" * depth + "0,\n%s" + "]\n" * depth


@pytest.mark.parametrize(
    ("frame", "status"),
    [(nested(10), 0), (nested(101), 1), ("# padding\n" * 100_000 + nested(1), 1)],
    ids=["within the limits", "deep", "large"],
)
def test_a_file_past_the_limits_of_mending_keeps_its_conflict(world, frame, status):
    versions = {"base": frame % "", "ours": frame % "ours,\n", "theirs": frame % "theirs,\n"}
    world.write(versions)
    assert capped(world, "merge-file", *versions, "a.py").status == status
    assert [word in world.read("ours") for word in ("ours,", "theirs,", "<<<<<<<")] == [True, True, bool(status)]


def test_a_file_too_large_to_merge_at_all_is_left_alone(world):
    world.write({"base": "", "ours": BILLING})
    make_huge(world.path / "theirs")
    assert (capped(world, "merge-file", "base", "ours", "theirs", "a.py").status, world.read("ours")) == (1, BILLING)


def test_a_large_diff_is_cut_for_its_reviewer(world):
    world.accord("project", "create", "Goal", "--require-review")
    world.accord("task", "add", "Bake")
    folder = world.accord("task", "next", "--agent=ada").data["workspace"]["path"]
    Path(folder, "long.txt").write_text("A line\n" * MIB)
    assert capped(world, "task", "finish", "Done", "--agent=ada").data["next"] == "review"
    assert 0 < len(capped(world, "review", "queue").data[0]["code"]["diff"]) <= 12_000


def test_a_removed_workspaces_commits_do_not_pass_through_memory(world):
    """Traced, since commits larger than the cap would take long to make."""
    content = random.Random(0).randbytes(16 * MIB)
    world.workspace("mine").commit({"data": content})
    tracemalloc.start()
    try:
        world.accord("workspace", "remove", "mine")
        world.git("branch", "--delete", "--force", "agent/mine")
        world.git("prune")
        folder = world.accord("workspace", "restore", "mine").data["path"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (Path(folder, "data").read_bytes() == content, peak < len(content) / 2) == (True, True)
