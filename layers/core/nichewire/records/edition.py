"""A published edition holds all of its displayed text. Pages, feeds and messages only render it."""

from datetime import datetime
from typing import Literal

from nichewire.records.base import Document, Record, Stored, Time

Kind = Literal["daily", "weekly", "monthly"]


class Link(Record):
    """One report of an entry's event."""

    material: str
    name: str
    url: str
    title: str
    official: bool = False


class Development(Record):
    """A step in an entry's story."""

    event: str
    title: str
    url: str
    at: Time
    edition: str = ""  # where it was covered, as `daily/2027-01-04`


class Entry(Record):
    event: str
    story: str
    material: str  # the best report
    title: str
    url: str
    summary: str
    why_it_matters: str = ""
    by_model: bool = False
    language: str = ""
    category: str = ""
    entities: tuple[str, ...] = ()
    at: Time
    sources: tuple[Link, ...]  # the best report's first
    participants: int
    importance: float
    role: Literal["lead", "highlight", "entry", "flash", "case", "note"] = "entry"
    section: str = ""
    follows: Development | None = None  # the earlier entry that this one follows up
    developments: tuple[Development, ...] = ()


class Section(Record):
    name: str
    introduction: str = ""
    by_model: bool = False


class Counts(Record):
    sources: int = 0
    materials: int = 0
    events: int = 0
    repeats: int = 0


class Correction(Record):
    at: Time
    note: str


class Edition(Document):
    niche: str
    kind: Kind
    key: str  # by the niche's own calendar: 2027-01-04, 2027-W01, 2027-01
    title: str  # the niche's
    config: str
    covers_from: Time
    covers_to: Time
    published: Time
    overview: str = ""
    overview_by_model: bool = False
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()  # by rank, so the lead is first
    flashes: tuple[Entry, ...] = ()
    cases: tuple[Entry, ...] = ()
    notes: tuple[Entry, ...] = ()
    counts: Counts = Counts()
    corrections: tuple[Correction, ...] = ()  # added on reading, from an editor's later decisions

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.key}"

    @property
    def quiet(self) -> bool:
        return not (self.entries or self.flashes or self.cases or self.notes)


class Listing(Stored):
    """An edition's row, under the edition's id. It is written last, so publishing is done when it exists."""

    shelf = "edition"

    covers_to: Time
    published: Time
    quiet: bool = False
    draft: bool = False  # it waits for approval, and is neither shown nor sent

    def moment(self) -> datetime:
        return self.covers_to


class Placement(Record):
    """A material's section: what the edition that considered it did with it."""

    edition: str
    shown_as: Literal["entry", "flash", "source", "development", "case", "note", ""] = ""
    reason: str
