"""What an entry does to the store: a new material, another sighting, a revision, or nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from nichewire.config.sources import Source
from nichewire.ids import digest
from nichewire.records.material import Material, Sighting
from nichewire_collect.entries import Entry
from nichewire_collect.identity import Identity
from nichewire_collect.participants import participant
from nichewire_collect.revisions import MAX_REVISIONS, same_text
from nichewire_collect.timeline import place

LEAD_LENGTH = 600
MAX_SIGHTINGS = 100
MAX_TAGS = 5


@dataclass(frozen=True)
class Poll:
    """What all entries of one poll share."""

    source: Source
    owners: dict[str, str]
    last_good_poll: datetime | None
    backfill_age: timedelta
    now: datetime
    text_key: str  # where this poll's full texts are kept


def take_in(
    poll: Poll,
    entry: Entry,
    identity: Identity,
    key: str,
    old: Material | None,
    text_of: Callable[[Material], str],
) -> Material:
    """The material as it should be stored, which is `old` itself when nothing has changed."""
    sighting = Sighting(
        source=poll.source.key,
        name=poll.source.label,
        tier=poll.source.tier,
        participant=participant(poll.source, entry, poll.owners),
        signal=poll.source.role == "signal",
        title=entry.title,
        guid=identity.guid,
        fragment=identity.fragment,
        seen=poll.now,
    )
    if old is None:
        fields = _content(poll, entry) | _dating(poll, entry) | {"shared_link": identity.shared_link}
        return Material.model_validate(fields | {"id": key, "sightings": (sighting,), "first_seen": poll.now})
    if all(seen.source != sighting.source for seen in old.sightings):
        return _sighted_again(poll, entry, sighting, old)
    if old.origin.source != sighting.source or old.revision >= MAX_REVISIONS:
        return old
    text_is_same = (
        digest(entry.text) == old.text_digest or not entry.text or same_text(entry.text, text_of(old))
    )
    if text_is_same and same_text(entry.title, old.title):
        return old
    changes = {"title": entry.title} if text_is_same else _content(poll, entry) | {"url": old.url}
    return old.but(**changes, revision=old.revision + 1, waits_for="analyze", parked=None)


def _sighted_again(poll: Poll, entry: Entry, sighting: Sighting, old: Material) -> Material:
    if len(old.sightings) >= MAX_SIGHTINGS:
        return old
    sightings = tuple(sorted((*old.sightings, sighting), key=lambda seen: seen.precedence))
    new = old.but(sightings=sightings, waits_for="analyze")
    takes_over = sightings[0] is sighting
    if takes_over:
        new = new.but(**_content(poll, entry) if entry.text else {"url": entry.link, "title": entry.title})
    # A signal's date is when somebody shared the link, and says nothing of the article's age.
    if entry.published and not sighting.signal and (takes_over or old.published is None):
        dating = _dating(poll, entry)
        if dating["published"] and not old.placement:
            new = new.but(**dating)
    return new


def _content(poll: Poll, entry: Entry) -> dict[str, object]:
    return {
        "url": entry.link,
        "title": entry.title,
        "lead": entry.text[:LEAD_LENGTH],
        "text_length": len(entry.text),
        "text_digest": digest(entry.text),
        "text_key": poll.text_key if len(entry.text) > LEAD_LENGTH else "",
        "language": (poll.source.language or entry.language)[:12],
        "tags": tuple(tag[:60] for tag in entry.tags[:MAX_TAGS]),
    }


def _dating(poll: Poll, entry: Entry) -> dict[str, object]:
    dating = place(entry.published, poll.last_good_poll, poll.now, poll.backfill_age)
    return {
        "published": dating.published,
        "dated_by": dating.reason,
        "backfill": dating.backfill,
        "first_import": poll.last_good_poll is None,
    }
