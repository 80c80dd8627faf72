"""What Prometheus is told. All but the calls' latency is read from the store, so covers every process's work."""

import threading
from collections import Counter
from functools import cache

from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest

from accord.analysis.results import Severity
from accord.coordination.intents import live_findings
from accord.store.database import Store, seconds_between
from accord.store.events import Event, last_seq, read_events

_LONG_SECONDS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
_CALL_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
_OUTCOMES = ("queue.landed", "queue.returned", "queue.failed", "queue.proposed")


class Metrics:
    def __init__(self, store: Store) -> None:
        self._registry = own = CollectorRegistry()
        self._seen = last_seq(store)
        self._lock = threading.Lock()
        self._depth = Gauge("accord_queue_depth", "Changes that wait to land.", registry=own)
        self._oldest = Gauge("accord_queue_oldest_seconds", "How long the oldest of them has waited.", registry=own)
        self._findings = Gauge("accord_findings", "Open findings of live work.", ["severity"], registry=own)
        self._waits = Histogram(
            "accord_queue_wait_seconds", "From being queued to leaving the queue.", registry=own, buckets=_LONG_SECONDS
        )
        self._checks = Histogram(
            "accord_check_seconds", "Runs of named checks.", ["check", "result"], registry=own, buckets=_LONG_SECONDS
        )
        self._calls = Histogram(
            "accord_call_seconds",
            "HTTP calls, to their first byte.",
            ["route", "status"],
            registry=own,
            buckets=_CALL_SECONDS,
        )
        self._calls_of = cache(self._calls.labels)

    def note_call(self, route: str, status: int, seconds: float) -> None:
        self._calls_of(route, status).observe(seconds)

    def render(self, store: Store) -> bytes:
        with self._lock:
            while events := read_events(store, self._seen, None, 1000):
                for event in events:
                    self._note_event(store, event)
                self._seen = events[-1].seq
            ((depth, since),) = store.rows("SELECT count(*), min(queued_at) FROM queue_entries WHERE state = 'queued'")
            self._depth.set(depth)
            self._oldest.set(seconds_between(since, store.now()) if since else 0)
            counts = Counter(finding.severity for finding in live_findings(store))
            for severity in Severity:
                self._findings.labels(severity).set(counts[severity])
            return generate_latest(self._registry)

    def _note_event(self, store: Store, event: Event) -> None:
        if event.kind in ("check.passed", "check.failed"):
            result = event.kind.removeprefix("check.")
            self._checks.labels(event.payload["check"], result).observe(event.payload["duration_ms"] / 1000)
        elif event.kind in _OUTCOMES:
            query = """SELECT max(queued_at) FROM queue_entries WHERE changeset_id = ? AND queued_at <= ?
                       AND intent_id = (SELECT intent_id FROM changesets WHERE id = ?)"""
            if queued_at := store.value(query, event.subject, event.at, event.subject):
                self._waits.observe(seconds_between(queued_at, event.at))
