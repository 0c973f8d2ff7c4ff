from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Entry:
    """One item as its source gave it, in plain text. Every kind of source is read into these."""

    link: str  # from `web_link`, so it may be empty
    title: str
    text: str = ""
    guid: str = ""
    published: datetime | None = None
    tags: tuple[str, ...] = ()
    language: str = ""
    account: str = ""  # who posted it, on a social service
