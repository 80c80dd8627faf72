"""Test a stack as one batch, and if it fails, find how much of it is good."""

from collections.abc import Sequence
from typing import NamedTuple

from accord.checks.definitions import NamedCheck, applicable
from accord.checks.evidence import Evidence
from accord.checks.verifier import Verifier
from accord.landing.blame import first_bad, pointed_at
from accord.landing.stack import Layer

TRIES = 2  # A flaky check must not evict an innocent change.


class Verdict(NamedTuple):
    good: int  # This many layers passed every check together.
    failure: Evidence | None = None  # What the next layer failed,
    below_fails_too: bool = False  # and whether the tree below it does as well.


class Trial:
    def __init__(self, verifier: Verifier, layers: Sequence[Layer], checks: Sequence[NamedCheck]) -> None:
        self._verifier = verifier
        self._layers = layers
        self._checks = checks

    def judge(self) -> Verdict:
        verdict = Verdict(len(self._layers))
        while verdict.good and (failure := self._failure(verdict.good, self._checks)):
            verdict = self._narrow(verdict.good, failure)
        return verdict

    def passes(self) -> bool:
        return not self._failure(len(self._layers), self._checks, TRIES)

    def _narrow(self, count: int, seen: Evidence) -> Verdict:
        check = [each for each in self._checks if each.name == seen.name]
        suspects = self._suspects(count, seen)
        bad = first_bad(count, lambda length: bool(self._failure(length, check)), next(iter(suspects), None))
        failure = self._failure(bad, check)
        # Two runs that each point at this change alone are as good as a retry.
        is_confirmed = failure and bad < count and self._suspects(bad, seen) == self._suspects(bad, failure) == [bad]
        if not is_confirmed:
            failure = self._failure(bad, check, TRIES)
        if not failure:
            return Verdict(bad)
        (below,) = self._verifier.verify(self._layers[bad - 1].below, check, tries=TRIES)
        return Verdict(bad - 1, failure if below.passed else below, below_fails_too=not below.passed)

    def _failure(self, length: int, checks: Sequence[NamedCheck], tries: int = 1) -> Evidence | None:
        changed = [path for layer in self._layers[:length] for path in layer.paths]
        due = applicable(checks, changed) if changed else []
        results = self._verifier.verify(self._layers[length - 1].commit, due, tries=tries)
        return next((evidence for evidence in results if not evidence.passed), None)

    def _suspects(self, length: int, failure: Evidence) -> list[int]:
        return pointed_at(failure.output, [layer.paths for layer in self._layers[:length]])
