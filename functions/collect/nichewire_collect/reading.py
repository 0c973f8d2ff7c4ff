"""Asks a source for its entries. Nothing here is stored."""

from dataclasses import dataclass, replace
from datetime import datetime
from http.client import responses
from zoneinfo import ZoneInfo

from nichewire.config.sources import Source
from nichewire.errors import Refusal
from nichewire.net.fetch import Request, fetch
from nichewire.net.guard import Endpoint
from nichewire.records.source import SourceState
from nichewire.text.sentences import clip, sentences
from nichewire_collect.entries import Entry
from nichewire_collect.kinds import feed

KINDS = {"feed": feed.read}

MAX_TITLE = 500
MAX_TEXT = 100_000


@dataclass(frozen=True)
class Reading:
    entries: list[Entry] | None  # None when the source says that nothing has changed
    state: SourceState  # with what the next request is to send


def read_source(
    source: Source, url: str, state: SourceState, named: frozenset[Endpoint], timezone: str, now: datetime
) -> Reading:
    validators = {"if-none-match": state.etag, "if-modified-since": state.last_modified}
    headers = {name: value for name, value in validators.items() if value}
    reply = fetch(Request(url, headers, source.timeout), named)
    if reply.status == 304 and headers:
        return Reading(None, state)
    if reply.status != 200:
        raise Refusal(f"The server answered {reply.status} {responses.get(reply.status, '')}".strip() + ".")
    entries = KINDS[source.kind](reply, ZoneInfo(source.timezone or timezone), now)
    state = state.but(
        etag=reply.headers.get("etag", ""), last_modified=reply.headers.get("last-modified", "")
    )
    return Reading([_finished(entry) for entry in entries if entry.title or entry.text or entry.link], state)


def _finished(entry: Entry) -> Entry:
    title = entry.title or clip(next(sentences(entry.text), entry.link), 200)
    return replace(entry, title=clip(title, MAX_TITLE), text=entry.text[:MAX_TEXT])
