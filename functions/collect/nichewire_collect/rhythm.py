"""When a source is polled, and what a poll does to its health."""

from datetime import datetime

from nichewire.clock import MINUTE
from nichewire.config.sources import Source
from nichewire.ids import digest
from nichewire.records.source import SourceState

LEASE = 5 * MINUTE  # longer than collect can run
FAILURES_UNTIL_FAILING = 5


def is_due(source: Source, state: SourceState | None, now: datetime) -> bool:
    if not source.enabled or (state and state.leased_until and state.leased_until > now):
        return False
    if not (state and state.next_poll and state.last_poll):
        return True
    # An edit is tried at once, and a clock that was set back does not silence the source.
    return state.next_poll <= now or state.settings != settings_digest(source) or state.last_poll > now


def settings_digest(source: Source) -> str:
    return digest(source.model_dump_json(exclude_defaults=True))


def after_success(source: Source, state: SourceState, now: datetime, new_items: int) -> SourceState:
    return _polled(source, state, now).but(
        first_good_poll=state.first_good_poll or now,
        last_good_poll=now,
        last_item=now if new_items else state.last_item,
        health="ok",
        failures=0,
        error="",
    )


def after_failure(source: Source, state: SourceState, now: datetime, error: str) -> SourceState:
    failures = state.failures + 1
    health = "failing" if failures >= FAILURES_UNTIL_FAILING else state.health
    return _polled(source, state, now).but(failures=failures, health=health, error=error)


def _polled(source: Source, state: SourceState, now: datetime) -> SourceState:
    next_poll = now + state.interval_minutes * MINUTE
    return state.but(last_poll=now, next_poll=next_poll, leased_until=None, settings=settings_digest(source))
