"""Every five minutes: apply config, queue the sources that are due, and wake every stage."""

import logging
from collections.abc import Collection

from nichewire.config.niche import Niche
from nichewire.config.snapshot import live_niches
from nichewire.home import Home, Wake
from nichewire.records.material import Material
from nichewire.records.source import SourceState
from nichewire_collect.configuring import apply_config
from nichewire_collect.inbox_files import waiting_files
from nichewire_collect.rhythm import ARTICLES, INBOX, is_due

log = logging.getLogger("nichewire")

SOURCES_PER_MESSAGE = 100


def tick(home: Home, only: Collection[str] = (), *, hurry: bool = False) -> None:
    apply_config(home)
    pushed_to = {key.split("/")[1] for key in waiting_files(home.bucket)}
    for niche in live_niches(home):
        if not only or niche.name in only:
            try:
                _wake(home, niche, Wake(niche=niche.name, hurry=hurry), pushed=niche.name in pushed_to)
            except Exception as error:  # noqa: BLE001 - isolates the niche; the next tick tries again
                log.error("The tick failed: %s", home.describe(error), extra={"niche": niche.name})


def _wake(home: Home, niche: Niche, wake: Wake, *, pushed: bool) -> None:
    due = () if "collect" in niche.paused else (*[INBOX] * pushed, *_due(home, niche))
    starts = range(0, len(due), SOURCES_PER_MESSAGE)
    home.wake("collect", *(wake.but(sources=due[start : start + SOURCES_PER_MESSAGE]) for start in starts))
    for stage in ("analyze", "group", "compose"):
        home.wake(stage, wake)


def _due(home: Home, niche: Niche) -> list[str]:
    states = {state.id: state for state in home.rows(SourceState, niche.name).range()}
    due = [source.key for source in niche.sources if is_due(source, states.get(source.key), home.now())]
    # Every poll ends by opening the articles that wait, so they need a message only when no source is due.
    return due or [ARTICLES] * len(home.rows(Material, niche.name).waiting_ids("read", limit=1))
