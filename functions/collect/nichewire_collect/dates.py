"""Reads a date as its source wrote it. feedparser's own reading drops PM and most zone names."""

import re
import threading
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from email.utils import parsedate_to_datetime
from typing import Any

# Only forms that cannot be misread take the fast path. CST, for one, is also China's.
RFC_822 = re.compile(
    r"(?:\w{3,9},? ?)??(\d\d? [A-Za-z]{3,9} (?:\d\d){1,2} \d\d?:\d\d(?::\d\d)?)"
    r" ?([+-]\d{4}|GMT|UTC?|Z|[EMP][SD]T|CDT)"
)
YEAR_TO_SECOND = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?) (\d\d?):(\d\d):(\d\d)")
HAS_YEAR = re.compile(r"(?<![\d+-])(?:19|20)\d\d")
UNIX_TIME = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.\d\d")
YEAR_FIRST = re.compile(r"\d{4}\D")
SLASHED = re.compile(r"\d\d?[/-]\d\d?[/-]\d\d")
MONTH_FIRST_LANGUAGES = ("", "en", "en-us", "zh", "zh-cn", "zh-tw", "ja", "ko")
IN_ADDRESS = re.compile(r"(?<![0-9A-Za-z])((?:19|20)\d\d)[/_-]?(0[1-9]|1[0-2])[/_-]?([0-3]\d)(?![0-9A-Za-z])")
AMBIGUOUS_ZONES = ("AST", "BST", "CST", "IST", "PST")
MAX_LENGTH = 80
EARLIEST_YEAR = 1971  # earlier is a zero time stamp
LANGUAGES_TRIED = 30  # the most used, beside the source's own; loading all 200 takes seconds
MAX_UNREADABLE = 20  # each is tried in every language, so a source full of them is not read to the end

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
        from dateparser.data import language_order

        own = self._language.partition("-")[0]
        tries = [own if own in language_order else "en"], language_order[:LANGUAGES_TRIED]
        slashed = SLASHED.search(written) and self._language not in MONTH_FIRST_LANGUAGES
        order = "DMY" if slashed or DAY_FIRST.search(written) else "MDY"
        settings: Any = {"REQUIRE_PARTS": ["day", "month"], "PREFER_DATES_FROM": "past"}
        settings["DATE_ORDER"] = "YMD" if YEAR_FIRST.match(written) else order
        if not HAS_YEAR.search(written):  # only where needed, since new settings empty dateparser's caches
            settings["RELATIVE_BASE"] = self._now.astimezone(self._zone).replace(tzinfo=None)
        with _one_at_a_time:
            readings = (dateparser.parse(written, languages=each, settings=settings) for each in tries)
            moment = next(filter(None, readings), None)
        if moment is None:
            self._unreadable.add(written)
        return moment


def _strictly(written: str) -> datetime | None:
    with suppress(ValueError):
        if match := RFC_822.fullmatch(written):
            moment = parsedate_to_datetime(f"{match[1]} {match[2]}")
            return moment.replace(tzinfo=moment.tzinfo or UTC)  # -0000 is UTC too
        if match := UNIX_TIME.fullmatch(written):
            return datetime.fromtimestamp(int(match[1]), UTC)
        if match := YEAR_TO_SECOND.fullmatch(written):
            written = "{}-{:0>2}-{:0>2} {:0>2}:{}:{}".format(*match.groups())
        return datetime.fromisoformat(written)
    return None
