"""What a reviewer is shown of a commit."""

from collections.abc import Sequence

from accord.analysis.results import Side
from accord.board.submissions import CheckResult, CodeUnderReview
from accord.checks.definitions import applicable, named_checks
from accord.context import Context
from accord.coordination.changesets import Changeset
from accord.coordination.intents import load_intent
from accord.coordination.observations import scope_of
from accord.coordination.scopes import Scope, overlap
from accord.git.history import readable_diff
from accord.landing.bench import Bench
from accord.landing.publishing import fetch_commits, refuse_secrets

MAX_DIFF_BYTES = 12_000
MAX_LISTED = 100
OUTPUT_CHARACTERS = 1200


def describe_code(context: Context, changeset: Changeset, planned: Sequence[Scope]) -> CodeUnderReview:
    """Runs the named checks. If the target has not moved by then, the queue need not run them again."""
    from accord.checks.verifier import Verifier

    target, base, commit = context.target(changeset.target), changeset.base_ref, changeset.git_ref
    fetch_commits(context, [changeset])
    refuse_secrets(context, changeset.branch, commit, changeset.target)
    checks = applicable(named_checks(context, target.policy), changeset.files)
    evidence = Verifier(context, target.policy).verify(commit, checks)
    with Bench(context, target.commit, target.policy) as bench:
        touches = bench.footprint(base, Side(changeset.branch, commit)).touches
    declared = [*planned, *load_intent(context.store, changeset.intent_id).scopes]
    edits = [touch for touch in touches if touch.operation != "extend"]
    covered = {touch.path for touch in edits if any(overlap(scope, scope_of(touch)) for scope in declared)}
    diff, is_cut = readable_diff(context.repository.git, base, commit, MAX_DIFF_BYTES)
    return CodeUnderReview(
        commit=commit,
        base=base,
        branch=changeset.branch,
        files=changeset.files[:MAX_LISTED],
        deleted=[touch.key for touch in touches if touch.operation == "remove"][:MAX_LISTED],
        outside_scopes=[path for path in changeset.files if declared and path not in covered][:MAX_LISTED],
        checks=[CheckResult(each.name, each.passed, each.output[-OUTPUT_CHARACTERS:]) for each in evidence],
        diff=diff,
        diff_is_cut=is_cut,
    )
