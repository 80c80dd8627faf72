"""What a person reads, for the commands whose other tests read only JSON."""

import shlex

TRANSCRIPT = {
    "project create Billing": "Created project 1.",
    "project status": "No task yet",
    "task add Refunds": "Added task 1: Refunds",
    "project status --project 1": "1 task: 1 open.",
    "project templates": "ship-feature",
    "discussion open Units": "accord discussion post 1 POSITION",
    "discussion post 1 Cents": "Posted to discussion 1.",
    "discussion post 1 Euros --agent bob": "Posted to discussion 1.",
    "discussion resolve 1 Cents": "Decision 1, by operator:\n  | Cents\n",
    "discussion list": "  bob:\n  | Euros\n  Decision 1:\n  | Cents\n",
    "decision record Euros --supersedes 1": "Recorded decision 2.",
    "decision list": "Decision 1, by operator, superseded by 2:",
    "token create bob": "Made t-1 for bob.",
    "token revoke t-1": "Revoked t-1, which was for bob.",
    "token list": "REVOKED",
    "checks set vet -- no-such-program": "warning: `no-such-program` will not be found.",
}


def test_each_answer_reads_as_text(repo):
    for command, expected in TRANSCRIPT.items():
        assert expected in repo.screen(*shlex.split(command)), command
