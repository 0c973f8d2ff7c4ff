"""Reads a date as its source wrote it. feedparser's own reading drops PM and most zone names."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from email.utils import parsedate_to_datetime

from nichewire.clock import utc

# Only forms that cannot be misread take the fast path. CST, for one, is also China's.
RFC_822 = re.compile(
    r"(?:\w{3}, ?)?\d\d? \w{3} \d{4} \d\d?:\d\d(?::\d\d)? (?:\+\d{4}|-(?!0000)\d{4}|GMT|UTC?|Z|[EMP]DT)"
)
MAX_LENGTH = 80
EARLIEST_YEAR = 1971  # earlier is a zero time stamp


def parse_date(written: str, zone: tzinfo, now: datetime) -> datetime | None:
    """`zone` is the source's, for a date that has none."""
    written = " ".join(written.split())
    if not written or len(written) > MAX_LENGTH:
        return None
    with suppress(ValueError, OverflowError):
        moment = _strictly(written) or _leniently(written, zone, now)
        if moment and moment.year >= EARLIEST_YEAR:
            return utc(moment if moment.tzinfo else moment.replace(tzinfo=zone))
    return None


def _strictly(written: str) -> datetime | None:
    with suppress(ValueError):
        return (
            parsedate_to_datetime(written) if RFC_822.fullmatch(written) else datetime.fromisoformat(written)
        )
    return None


def _leniently(written: str, zone: tzinfo, now: datetime) -> datetime | None:
    import dateparser  # takes 0.3 s, and most polls never need it

    local = now.astimezone(zone)
    if (name := local.tzname()) and name.isalpha():
        written = written.removesuffix(f" {name}")
    order = {"DATE_ORDER": "DMY"} if re.match(r"\d\d?\.\d\d?\.\d{4}", written) else {}
    return dateparser.parse(written, settings={"RELATIVE_BASE": local.replace(tzinfo=None), **order})
