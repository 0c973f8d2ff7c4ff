"""The settings of editions: when they come out, and how much they hold."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from nichewire.config.fields import ClockTime, Settings, clock_time

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _weekly(text: str) -> str:
    day, _, clock = text.lower().replace(",", " ").partition(" ")
    names = [name for name in WEEKDAYS if len(day) >= 3 and name.startswith(day)]
    if not names or not clock:
        raise ValueError(f'"{text}" is not a weekday and a time. Write it like "mon 10:00"')
    return f"{names[0][:3]} {clock_time(clock):%H:%M}"


def _monthly(text: str) -> str:
    match = re.fullmatch(r"(\d{1,2})(?:st|nd|rd|th)?,?\s+(.+)", text)
    if not match or not 1 <= int(match[1]) <= 28:
        raise ValueError(f'"{text}" is not a day from 1 to 28 and a time. Write it like "1 10:30"')
    return f"{int(match[1])} {clock_time(match[2]):%H:%M}"


class Editions(Settings):
    daily: ClockTime = "08:00"
    weekly: Annotated[str, AfterValidator(_weekly)] | None = None
    monthly: Annotated[str, AfterValidator(_monthly)] | None = None
    entries: int = Field(default=12, ge=1, le=200)
    """Full entries in a daily, with the lead and the highlights among them."""
    highlights: int = Field(default=3, ge=0, le=200)
    flashes: int = Field(default=10, ge=0, le=200)
    per_source: int = Field(default=2, ge=1)
    """Entries from one source, while others can fill the places."""


class Composing(Settings):
    editions: Editions = Editions()
