"""Schemathesis calls every route with what the OpenAPI document allows, and with what it does not."""

import subprocess
import sys
from pathlib import Path

from serving import serving

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_no_request_finds_a_server_error_or_a_reply_that_does_not_fit_the_schema(repo, tmp_path, request):
    repo.set_check("true")
    repo.commit({"a.py": "def f():\n    pass\n"})
    repo.branch("one", {"a.py": "def g():\n    pass\n"}), repo.branch("other", {"b.py": "from a import f\n"})
    repo.plan("one", "Rename f", "symbol:f=rename"), repo.plan("other", "Use f", "symbol:f=extend")
    for command in ("project create Ship", "task add First", "task add Second", "task claim 1 --agent=one", "land one"):
        assert repo.accord(*command.split()).status == 0
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path = "/v1/events/stream"\nparameters = { follow = "false" }\n'
        # A command that is made up must never be run, nor the only token revoked.
        '[[operations]]\ninclude-path = "/v1/checks/set"\nparameters = { "body.argv" = ["true"] }\n'
        '[[operations]]\ninclude-path = "/v1/token/revoke"\nparameters = { "body.id" = "t-2" }\n'
    )
    with serving(repo) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed=1"]
        options = [f"--checks={CHECKS}", f"--header=Authorization: Bearer {server.token}", "--generation-database=none"]
        thorough = request.config.getoption("thorough")
        depth = (
            ["--max-examples=30", "--phases=coverage,fuzzing"] if thorough else ["--max-examples=3", "--phases=fuzzing"]
        )
        done = subprocess.run([*command, *options, *depth], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-12_000:]
        assert server.get("events/audit").data["valid"]
