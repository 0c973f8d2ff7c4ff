"""Polls sources side by side. Each is leased first, and its failure is stored on it and touches no other."""

import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from nichewire.config.niche import Niche
from nichewire.config.sources import Source
from nichewire.errors import Refusal
from nichewire.home import Home
from nichewire.net.guard import Endpoint, endpoint
from nichewire.records.source import SourceState
from nichewire_collect.participants import site_owners
from nichewire_collect.reading import read_source
from nichewire_collect.rhythm import LEASE, after_failure, after_success, is_due
from nichewire_collect.storing import store_entries

log = logging.getLogger("nichewire")

CONCURRENT_POLLS = 50


def poll_sources(home: Home, niche: Niche, keys: Collection[str]) -> int:
    """Returns how many materials are new or changed."""
    states = home.rows(SourceState, niche.name)
    known, named, owners = states.get_many(keys), named_endpoints(home, niche), site_owners(niche.sources)

    def poll(source: Source) -> int:
        now, state = home.now(), known.get(source.key) or SourceState(id=source.key)
        if home.out_of_time() or not is_due(source, state, now):
            return 0
        leased = states.put(state.but(leased_until=now + LEASE))
        if leased is None:
            return 0
        try:
            reading = read_source(source, home.secrets.reveal(source.url), leased, named, niche.timezone, now)
            stored = store_entries(home, niche, source, reading.entries or [], state.last_good_poll, owners)
        except Exception as error:  # noqa: BLE001 - isolates the source, and keeps its error
            cause = home.describe(error)
            log.info("The poll failed: %s", cause, extra={"niche": niche.name, "source": source.key})
            states.put(after_failure(source, leased, now, cause))
            return 0
        states.put(after_success(source, reading.state, now, stored))
        return stored

    with ThreadPoolExecutor(CONCURRENT_POLLS) as pool:
        return sum(pool.map(poll, [source for source in niche.sources if source.key in keys]))


def named_endpoints(home: Home, niche: Niche) -> frozenset[Endpoint]:
    """The hosts and ports of the niche's own sources, which alone may be private."""
    named = set()
    for source in niche.sources:
        with suppress(Refusal, httpx.InvalidURL):  # that source's own poll reports it
            named.add(endpoint(home.secrets.reveal(source.url)))
    return frozenset(named)
