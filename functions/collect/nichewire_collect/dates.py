"""Reads a date as its source wrote it. feedparser's own reading drops PM and most zone names."""

import re
import threading
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from email.utils import parsedate_to_datetime

# Only forms that cannot be misread take the fast path. CST, for one, is also China's.
RFC_822 = re.compile(
    r"(?:\w{3}, ?)?\d\d? \w{3} \d{4} \d\d?:\d\d(?::\d\d)? (?:[+-]\d{4}|GMT|UTC?|Z|[EMP][SD]T)"
)
UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.\d\d")
YEAR_FIRST = re.compile(r"\d{4}\D")
SLASHED = re.compile(r"\d\d?[/-]\d\d?[/-]\d\d")
MONTH_FIRST_LANGUAGES = ("", "en", "en-us", "zh", "zh-cn", "zh-tw", "ja", "ko")
IN_ADDRESS = re.compile(r"(?<![0-9A-Za-z])((?:19|20)\d\d)[/_-]?(0[1-9]|1[0-2])[/_-]?([0-3]\d)(?![0-9A-Za-z])")
AMBIGUOUS_ZONES = ("AST", "BST", "CST", "IST", "PST")
MAX_LENGTH = 80
EARLIEST_YEAR = 1971  # earlier is a zero time stamp
MAX_UNREADABLE = 20  # each is tried in 200 languages, so a source full of them is not read to the end

_one_at_a_time = threading.Lock()  # dateparser's caches are not safe across threads


class Dates:
    """Reads the dates of one source. `zone` is for those that have none."""

    def __init__(self, zone: tzinfo, now: datetime, language: str = "") -> None:
        self._zone, self._now, self._language = zone, now, language.lower()
        self._unreadable: set[str] = set()

    def read(self, written: str) -> datetime | None:
        """In the zone that it was written in, to the second."""
        written = " ".join(written.split())
        if not written or len(written) > MAX_LENGTH:
            return None
        # The source's own zone knows best what an ambiguous name like CST or IST means.
        name = self._now.astimezone(self._zone).tzname() or ""
        if name in AMBIGUOUS_ZONES:
            written = written.removesuffix(f" {name}")
        with suppress(ValueError, OverflowError):
            moment = _strictly(written) or self._leniently(written)
            if moment and EARLIEST_YEAR <= moment.year < 9999:
                return moment.replace(tzinfo=moment.tzinfo or self._zone, microsecond=0)
        return None

    def in_language(self, language: str) -> "Dates":
        return Dates(self._zone, self._now, language or self._language)

    def in_address(self, link: str) -> datetime | None:
        with suppress(ValueError):
            if match := IN_ADDRESS.search(link.partition("?")[0]):
                return datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=self._zone)
        return None

    def _leniently(self, written: str) -> datetime | None:
        if written in self._unreadable or len(self._unreadable) >= MAX_UNREADABLE or written.isdigit():
            return None
        import dateparser  # takes 0.3 s, and most polls never need it

        slashed = SLASHED.search(written) and self._language not in MONTH_FIRST_LANGUAGES
        day_first = not YEAR_FIRST.match(written) and (slashed or DAY_FIRST.search(written))
        with _one_at_a_time:
            moment = dateparser.parse(
                written,
                settings={
                    "RELATIVE_BASE": self._now.astimezone(self._zone).replace(tzinfo=None),
                    "REQUIRE_PARTS": ["day", "month"],
                    "PREFER_DATES_FROM": "past",
                    **({"DATE_ORDER": "DMY"} if day_first else {}),
                },
            )
        if moment is None:
            self._unreadable.add(written)
        return moment


def _strictly(written: str) -> datetime | None:
    with suppress(ValueError):
        if RFC_822.fullmatch(written):
            moment = parsedate_to_datetime(written)
            return moment.replace(tzinfo=moment.tzinfo or UTC)  # -0000 is UTC too
        if match := UNIX_TIME.fullmatch(written):
            return datetime.fromtimestamp(int(match[1]), UTC)
        return datetime.fromisoformat(written)
    return None
