"""Every five minutes: apply config, queue the sources that are due, and wake every stage."""

import logging
from collections.abc import Collection

from nichewire.config.niche import Niche
from nichewire.config.snapshot import live_niches
from nichewire.home import Home, Wake
from nichewire.records.source import SourceState
from nichewire_collect.configuring import apply_config
from nichewire_collect.rhythm import is_due

log = logging.getLogger("nichewire")

SOURCES_PER_MESSAGE = 100


def tick(home: Home, only: Collection[str] = (), *, hurry: bool = False) -> None:
    apply_config(home)
    for niche in live_niches(home):
        if not only or niche.name in only:
            try:
                _wake(home, niche, Wake(niche=niche.name, hurry=hurry))
            except Exception as error:  # noqa: BLE001 - isolates the niche; the next tick tries again
                log.error("The tick failed: %s", home.describe(error), extra={"niche": niche.name})


def _wake(home: Home, niche: Niche, wake: Wake) -> None:
    states = {state.id: state for state in home.rows(SourceState, niche.name).range()}
    due = tuple(source.key for source in niche.sources if is_due(source, states.get(source.key), home.now()))
    starts = range(0, len(due), SOURCES_PER_MESSAGE)
    home.wake("collect", *(wake.but(sources=due[start : start + SOURCES_PER_MESSAGE]) for start in starts))
    for stage in ("analyze", "group", "compose"):
        home.wake(stage, wake)
