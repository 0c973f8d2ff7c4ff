"""Chooses a daily's entries and flashes by rank, and says what became of every event."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from nichewire.config.editions import Editions
from nichewire.records.base import TIERS
from nichewire.records.decision import Rulings
from nichewire.records.edition import Entry
from nichewire.storage.events import Reported
from nichewire_compose.editions.entries import entry_for, reports


@dataclass(frozen=True)
class Choice:
    entries: tuple[Entry, ...]
    flashes: tuple[Entry, ...]
    reasons: dict[str, str]  # by event


def choose(events: Iterable[Reported], settings: Editions, standing: Rulings) -> Choice:
    ranked, reasons = [], {}
    for reported in events:
        entry, shown = entry_for(reported, standing), reports(reported.materials, standing)
        weak = [each.analysis.weak for each in shown if each.analysis]
        if entry is None:
            reasons[reported.event.id] = "its event has no report that may be shown"
        elif entry.participants < 2 and all(weak):
            reasons[entry.event] = f"nobody else reports it, and {weak[0]}"
        else:
            # Backfill reaches only a first edition, and there only fills what news leaves empty.
            old, tier = all(each.backfill for each in shown), TIERS.index(shown[0].origin.tier)
            ranked.append(((old, -entry.importance, tier, -entry.at.timestamp(), entry.event), entry))
    ranked.sort(key=lambda pair: pair[0])
    order = [entry for _, entry in ranked]
    news = sum(not key[0] for key, _ in ranked)
    full = _spread(order[:news], settings.entries, settings.per_source, Counter())
    taken = Counter(entry.sources[0].name for entry in full)
    full += _spread(order[news:], settings.entries - len(full), settings.per_source, taken)
    chosen = {entry.event for entry in full}
    flashes = [entry for entry in order if entry.event not in chosen][: settings.flashes]
    reasons |= {
        entry.event: f"its event ranked {rank} of {len(order)}, with importance {entry.importance:g}"
        for rank, entry in enumerate(order, 1)
    }
    roles = ["lead", *["highlight"] * settings.highlights, *["entry"] * len(full)]
    return Choice(
        tuple(entry.but(role=role) for entry, role in zip(full, roles, strict=False)),
        tuple(entry.but(role="flash") for entry in flashes),
        reasons,
    )


def _spread(order: list[Entry], places: int, per_source: int, taken: Counter[str]) -> list[Entry]:
    """The best `places`, going past a source's share only when nothing else is left."""
    excess = []
    for entry in order:
        taken[entry.sources[0].name] += 1
        excess.append(max(0, taken[entry.sources[0].name] - per_source))
    best = sorted(range(len(order)), key=lambda rank: (excess[rank], rank))[:places]
    return [order[rank] for rank in sorted(best)]
