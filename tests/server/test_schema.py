"""Schemathesis calls every route with what the OpenAPI document allows, and with what it does not."""

import subprocess
import sys
from pathlib import Path

import tomlkit

from accord.interfaces.catalog import load_all
from accord.interfaces.http.routes import route_of

from serving import serving

# Not `positive_data_acceptance`: no schema can say that a task needs a check or a command, or which text is a scope.
CHECKS = [
    *(
        "not_a_server_error",
        "ignored_auth",
        "negative_data_rejection",
        "unsupported_method",
        "allow_header_conformance",
    ),
    *("status_code_conformance", "content_type_conformance", "response_schema_conformance"),
]
FIXED = {
    "/v1/events/stream": {"follow": "false"},
    "/v1/checks/set": {"body.argv": ["true"]},  # A command that is made up must never be run,
    "/v1/token/revoke": {"body.id": "t-2"},  # nor the only token revoked.
}


def settings(real):
    """With ids that exist wherever one is required, or few calls would get past looking it up."""
    values = {
        route.path: {
            f"{'body' if route.method == 'POST' else 'query'}.{each.name}": real[each.name]
            for each in route.operation.parameters
            if each.name in real and each.default is each.empty
        }
        for route in (route_of(operation) for operation in load_all() if not operation.local)
    }
    chosen = [{"include-path": path, "parameters": each} for path, each in (values | FIXED).items() if each]
    checks = {"negative_data_rejection": {"expected-statuses": [400, 401, 403, 404, 405, 413]}}
    hooks = str(Path(__file__).with_name("leniency.py"))
    return tomlkit.dumps({"request-timeout": 60, "hooks": hooks, "checks": checks, "operations": chosen})


def test_no_request_finds_a_server_error_or_a_reply_that_does_not_fit_the_schema(repo, tmp_path, request):
    repo.set_check("true")
    repo.commit({"a.py": "def f():\n    pass\n"})
    repo.branch("one", {"a.py": "def g():\n    pass\n"}), repo.branch("other", {"b.py": "from a import f\n"})
    repo.plan("one", "Rename f", "symbol:f=rename"), repo.plan("other", "Use f", "symbol:f=extend")
    for command in ("project create Ship", "task add First", "task add Second", "task claim 1 --agent=one", "land one"):
        assert repo.accord(*command.split()).status == 0
    repo.accord("review", "submit", 1, "Done", "--agent=one"), repo.accord("discussion", "open", "Tabs?")
    repo.accord("changeset", "publish", "--summary=Use f", "--ref=other", "--agent=other")
    real = {"task_id": 2, "intent_id": "i-2", "changeset_id": "cs-2", "submission_id": 1, "discussion_id": 1}
    real["conflict_id"] = repo.accord("check").data["findings"][0]["id"]
    (tmp_path / "schemathesis.toml").write_text(settings(real))
    with serving(repo) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed=1"]
        command.append("--generation-database=none")
        options = [f"--checks={','.join(CHECKS)}", f"--header=Authorization: Bearer {server.token}"]
        thorough = request.config.getoption("thorough")
        depth = (
            ["--max-examples=30", "--phases=coverage,fuzzing"] if thorough else ["--max-examples=3", "--phases=fuzzing"]
        )
        done = subprocess.run([*command, *options, *depth], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout.partition("= WARNINGS =")[0][-12_000:]
        assert server.get("events/audit").data["valid"]
