"""Stores a poll's entries. Repeating it, whole or after a crash, changes nothing further."""

from collections.abc import Sequence
from datetime import datetime

from nichewire.clock import HOUR
from nichewire.config.niche import Niche
from nichewire.config.sources import Source
from nichewire.home import Home
from nichewire.ids import digest
from nichewire.records.material import Material
from nichewire.records.source import LastEntries
from nichewire.storage.rows import MAX_CONFLICTS
from nichewire.storage.texts import load_texts, save_texts, texts_key
from nichewire_collect.entries import Entry
from nichewire_collect.identity import Identity, identify, resolve
from nichewire_collect.intake import Poll, take_in


def store_entries(
    home: Home,
    niche: Niche,
    source: Source,
    entries: Sequence[Entry],
    last_good_poll: datetime | None,
    owners: dict[str, str],
) -> int:
    """Returns how many materials are new or changed."""
    memory = home.rows(LastEntries, niche.name)
    last = memory.get(source.key) or LastEntries(id=source.key)
    identities, before = identify(source.key, entries), set(last.fingerprints)
    fresh = [pair for pair in zip(entries, identities, strict=True) if pair[1].fingerprint not in before]
    if not fresh:
        return 0
    now = home.now()
    key = texts_key(niche.name, now, source.key, *(identity.fingerprint for _, identity in fresh))
    poll = Poll(source, owners, last_good_poll, niche.backfill_hours * HOUR, now, key)
    stored = _store(home, niche, poll, fresh)
    memory.put(last.but(fingerprints=tuple(identity.fingerprint for identity in identities)))
    return stored


def _store(home: Home, niche: Niche, poll: Poll, fresh: list[tuple[Entry, Identity]]) -> int:
    materials = home.rows(Material, niche.name)
    texts = {digest(entry.text): entry.text for entry, _ in fresh}
    stored, texts_saved = 0, False

    def text_of(material: Material) -> str:
        return texts.get(material.text_digest) or load_texts(home.bucket, [material])[material.id]

    for _ in range(MAX_CONFLICTS):
        known = materials.get_many({key for _, each in fresh for key in (each.by_link, each.apart)})
        changed: dict[str, Material] = {}
        taken: set[str] = set()
        for entry, identity in fresh:
            key = resolve(poll.source.key, entry, identity, known)
            if key not in taken:  # of two copies in one poll the first counts
                taken.add(key)
                material = take_in(poll, entry, identity, key, known.get(key), text_of)
                if material is not known.get(key):
                    known[key] = changed[key] = material
        if not texts_saved and any(material.text_key == poll.text_key for material in changed.values()):
            save_texts(home.bucket, poll.text_key, texts)
            texts_saved = True
        outcomes = materials.put_many(list(changed.values()))
        stored += sum(outcomes)
        if all(outcomes):
            return stored
    raise TimeoutError("The source's materials change faster than they can be written.")
