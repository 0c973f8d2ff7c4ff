"""Puts the materials that wait into events, and keeps the hot list."""

from collections import defaultdict
from collections.abc import Sequence

from nichewire.clock import DAY, HOUR
from nichewire.config.niche import Niche
from nichewire.drain import drain
from nichewire.home import Home
from nichewire.records.event import HOT_NOW, Event, Grouping, HotList
from nichewire.records.material import Material
from nichewire_group.centroids import THRESHOLD, Centroids, terms
from nichewire_group.heat import HEAT_WINDOW, measure


def group_waiting(home: Home, niche: Niche) -> int:
    def work(batch: Sequence[Material]) -> list[Material]:
        centroids, order = Centroids(), 0
        for each in home.rows(Material, niche.name).timeline(since=home.now() - 14 * DAY):
            if each.grouping:
                centroids.add(each.grouping.event, terms(each.title, each.lead), each.at)
                order = max(order, each.grouping.order)
        done, joined = [], defaultdict(list)
        for order, material in enumerate(batch, order + 1):  # noqa: B020
            grouping = material.grouping or _place(centroids, material, order)
            joined[grouping.event].append(material)
            done.append(material.but(grouping=grouping, waits_for=None if material.placement else "compose"))
        home.rows(Event, niche.name).update_many(
            joined, lambda key, old: _grown(key, old, joined[key]).but(changed_at=home.now())
        )
        return done

    return drain(home, niche.name, "group", "grouping", work, batch_size=1000)


def _place(centroids: Centroids, material: Material, order: int) -> Grouping:
    counts = terms(material.title, material.lead)
    event, similarity = centroids.nearest(counts, material.at)
    joins = similarity >= THRESHOLD
    centroids.add(event if joins else material.id, counts, material.at)
    reason = "its words are close to the event's" if joins else "no recent event is close to it"
    return Grouping(event=event if joins else material.id, order=order, reason=reason, similarity=similarity)


def _grown(key: str, old: Event | None, materials: list[Material]) -> Event:
    times = [material.at for material in materials] + ([old.first_at, old.last_at] if old else [])
    members = dict.fromkeys([*(old.members if old else ()), *(material.id for material in materials)])
    return Event(id=key, members=tuple(members), first_at=min(times), last_at=max(times))


def refresh_hot_list(home: Home, niche: Niche, *, changed: bool) -> bool:
    """Measures again after a change, and hourly as heat fades. Says whether it did."""
    now, rows = home.now(), home.rows(HotList, niche.name)
    last = rows.get(HOT_NOW)
    if last and not changed and abs(now - last.at) < HOUR:
        return False
    events = defaultdict(list)
    for material in home.rows(Material, niche.name).timeline(since=now - HEAT_WINDOW - 6 * HOUR):
        if material.grouping:
            events[material.grouping.event].append(material)
    heats = [measure(event, materials, now) for event, materials in events.items()]
    hot = sorted(
        (heat for heat in heats if heat.participants >= 2), key=lambda heat: (-heat.heat, heat.event)
    )
    rows.update(HOT_NOW, lambda _: HotList(id=HOT_NOW, at=now, events=tuple(hot[: niche.hot_list])))
    return True
