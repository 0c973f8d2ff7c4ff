"""Anything to be sent is first a row in the outbox."""

from nichewire.clock import stamp
from nichewire.records.base import Stored, Time


class Alert(Stored):
    """A message for the niche's admins."""

    shelf = "alert"

    topic: str
    text: str
    recovery: bool = False
    at: Time
    told: bool = False

    def queue(self) -> tuple[str, str] | None:
        return None if self.told else ("outbox", stamp(self.at))


class Incident(Stored):
    """Whether a topic, which is its id, is in trouble now."""

    shelf = "incident"

    open: bool = False
    number: int = 0
    text: str = ""
