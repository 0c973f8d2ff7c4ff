"""Publishes the editions that are due and missing.

In order: the placements are noted, the record is created once, each material gets its placement, and the
listing is written. After a crash the same steps finish what the record began, so nothing is considered twice.
"""

from datetime import datetime
from itertools import islice, takewhile

from nichewire.clock import DAY, MINUTE
from nichewire.config.niche import Niche
from nichewire.home import Home
from nichewire.records.base import Document, Stored, Time
from nichewire.records.decision import Decision, rulings
from nichewire.records.edition import Counts, Edition, Listing, Placement
from nichewire.records.material import Material
from nichewire.records.source import SourceState
from nichewire.schedule import Slot, first_slot, slots_after
from nichewire.storage.editions import create_edition, load_edition
from nichewire.storage.events import load_events
from nichewire_compose.editions.daily import choose

EDITIONS_PER_RUN = 8
PATIENCE = 15 * MINUTE  # for earlier stages to drain; what is later still goes into the next edition


class Placements(Document):
    materials: dict[str, Placement]


class Due(Stored):
    """When compose first found an edition due. Its id is the edition's."""

    shelf = "due"

    since: Time


def publish_due(home: Home, niche: Niche) -> None:
    now = home.now()
    last = next(home.rows(Listing, niche.name).timeline(newest_first=True, limit=1), None)
    slots = (
        slots_after(niche, "daily", last.covers_to, last.id) if last else [first_slot(niche, "daily", now)]
    )
    for slot in islice(takewhile(lambda slot: slot.cutoff <= now, slots), EDITIONS_PER_RUN):
        edition = load_edition(home.bucket, niche.name, slot.id)
        if home.out_of_time() or not (edition or _is_ready(home, niche, slot, last)):
            return
        last = _finish(home, edition or _create(home, niche, slot, last))


def _is_ready(home: Home, niche: Niche, slot: Slot, last: Listing | None) -> bool:
    known = home.rows(SourceState, niche.name).get_many(each.key for each in niche.sources if each.enabled)
    read = [state.last_good_poll for state in known.values() if state.last_good_poll]
    if not read or (last and max(read) <= last.covers_to):
        return False
    polled = sum(bool(state.next_poll and state.next_poll > slot.cutoff) for state in known.values())
    materials = home.rows(Material, niche.name)
    waiting = (each for step in ("analyze", "group") for each in materials.waiting(step, limit=1))
    if polled == sum(each.enabled for each in niche.sources) and all(
        each.at > slot.cutoff for each in waiting
    ):
        return True
    dues = home.rows(Due, niche.name)
    due = dues.get(slot.id) or dues.put(Due(id=slot.id, since=home.now()))
    return due is not None and home.now() - due.since >= PATIENCE


def _create(home: Home, niche: Niche, slot: Slot, last: Listing | None) -> Edition:
    waiting = home.rows(Material, niche.name).waiting("compose")
    considered = [each for each in waiting if each.at < slot.cutoff or not last]
    news = [each for each in considered if not (each.backfill and last)]
    events = load_events(
        home, niche.name, {each.grouping.event for each in news if each.grouping}, considered
    )
    standing = rulings(home.rows(Decision, niche.name).range())
    choice = choose({each.event.id: each for each in events.values()}.values(), niche.editions, standing)
    shown = (*choice.entries, *choice.flashes)
    start: datetime = last.covers_to if last else min([slot.cutoff - DAY, *(entry.at for entry in shown)])
    edition = Edition(
        niche=niche.name,
        kind=slot.kind,
        key=slot.key,
        title=niche.title,
        config=niche.version,
        covers_from=start,
        covers_to=slot.cutoff,
        published=home.now(),
        entries=choice.entries,
        flashes=choice.flashes,
        counts=Counts(
            sources=len({seen.source for each in news for seen in each.sightings}),
            materials=len(news),
            events=len(choice.reasons),
        ),
    )
    shown_as = {link.material: "source" for entry in shown for link in entry.sources}
    shown_as |= {entry.material: "flash" if entry.role == "flash" else "entry" for entry in shown}
    reasons = {key: choice.reasons[each.event.id] for each in events.values() for key in each.event.members}
    placements = {
        each.id: {
            "edition": slot.id,
            "shown_as": shown_as.get(each.id, ""),
            "reason": reasons.get(each.id, "backfill"),
        }
        for each in considered
    }
    noted = Placements.model_validate({"materials": placements})
    home.bucket.put(_placements_key(edition), noted.model_dump_json().encode())
    create_edition(home.bucket, edition)
    return edition


def _finish(home: Home, edition: Edition) -> Listing:
    noted = home.bucket.get(_placements_key(edition))
    placements = Placements.model_validate_json(noted.body).materials if noted else {}

    def placed(key: str, material: Material | None) -> Material | None:
        if material is None:
            return None
        waits_for = None if material.waits_for == "compose" else material.waits_for
        return material.but(placement=placements[key], waits_for=waits_for)

    home.rows(Material, edition.niche).update_many(placements, placed)
    listing = Listing(
        id=edition.id, covers_to=edition.covers_to, published=edition.published, quiet=edition.quiet
    )
    home.rows(Listing, edition.niche).put(listing)
    home.rows(Due, edition.niche).delete([edition.id])
    home.bucket.delete(_placements_key(edition))
    return listing


def _placements_key(edition: Edition) -> str:
    return f"editions/{edition.niche}/{edition.id}.placements"
