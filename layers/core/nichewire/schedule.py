"""When editions fall due, by the niche's own calendar."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time

from nichewire.clock import DAY, utc
from nichewire.config.niche import Niche
from nichewire.records.edition import Kind


@dataclass(frozen=True)
class Slot:
    kind: Kind
    key: str
    cutoff: datetime

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.key}"


def first_slot(niche: Niche, now: datetime) -> Slot:
    """A niche's first edition is today's, at whatever hour it starts."""
    return Slot("daily", now.astimezone(niche.zone).date().isoformat(), now)


def slots_after(niche: Niche, last_key: str, last_cutoff: datetime) -> Iterator[Slot]:
    """The dailies that follow one, without end."""
    day = date.fromisoformat(last_key)
    while True:
        day += DAY
        cutoff = utc(datetime.combine(day, time.fromisoformat(niche.editions.daily), niche.zone))
        if cutoff > last_cutoff:
            yield Slot("daily", day.isoformat(), cutoff)
