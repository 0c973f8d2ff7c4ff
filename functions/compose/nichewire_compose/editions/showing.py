"""The one way to read an edition for readers. Pages, feeds and messages all come through here."""

from nichewire.home import Home
from nichewire.records.decision import Rulings
from nichewire.records.edition import Edition
from nichewire.storage.editions import load_edition


def shown_edition(home: Home, niche: str, edition_id: str, standing: Rulings) -> Edition | None:
    """The record as published, less what an editor has since withdrawn."""
    edition = load_edition(home.bucket, niche, edition_id)
    return edition and edition.but(
        entries=tuple(entry for entry in edition.entries if entry.material not in standing.dropped),
        flashes=tuple(entry for entry in edition.flashes if entry.material not in standing.dropped),
    )
