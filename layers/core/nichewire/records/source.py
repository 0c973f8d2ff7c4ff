"""What collect remembers about a source between polls."""

from typing import Literal

from nichewire.records.base import Stored, Time

Health = Literal["ok", "quiet", "failing", "gone"]


class SourceState(Stored):
    """Written at every poll, so it is kept under DynamoDB's 1 KB billing unit."""

    shelf = "source"

    settings: str = ""  # a digest of the source's config at the last poll
    next_poll: Time | None = None
    leased_until: Time | None = None
    last_poll: Time | None = None
    first_good_poll: Time | None = None
    last_good_poll: Time | None = None
    interval_minutes: int = 60
    last_item: Time | None = None
    health: Health = "ok"
    failures: int = 0
    error: str = ""
    etag: str = ""
    last_modified: str = ""
    moved_to: str = ""


class LastEntries(Stored):
    """Fingerprints of a source's entries at its last good poll. An entry found here costs no further read."""

    shelf = "entries"

    fingerprints: tuple[str, ...] = ()
