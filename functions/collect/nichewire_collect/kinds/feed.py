"""RSS, Atom and JSON Feed."""

import json
import re
from datetime import UTC, datetime, tzinfo
from io import BytesIO
from typing import Any

import feedparser

from nichewire.errors import Refusal
from nichewire.net.fetch import Reply
from nichewire.net.links import web_link
from nichewire_collect.dates import parse_date
from nichewire_collect.entries import Entry
from nichewire_collect.markup import html_text, plain_text, title_text

JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")


def read(reply: Reply, zone: tzinfo, now: datetime) -> list[Entry]:
    return _json_feed(reply, zone, now) if JSON_START.match(reply.body) else _xml_feed(reply, zone, now)


def feed_title(reply: Reply) -> str:
    """Refuses what is not a feed."""
    read(reply, UTC, datetime.now(UTC))
    if JSON_START.match(reply.body):
        return title_text(_field(json.loads(reply.body, strict=False), "title"))
    return title_text(feedparser.parse(BytesIO(reply.body)).feed.get("title", ""))


def _xml_feed(reply: Reply, zone: tzinfo, now: datetime) -> list[Entry]:
    # Given bytes or a string, feedparser would try to open them as a path.
    feed = feedparser.parse(
        BytesIO(reply.body),
        response_headers={"content-type": reply.headers.get("content-type", "application/xml")},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        raise Refusal("This is not a feed. The site may have sent a web page or a challenge in its place.")
    return [
        Entry(
            link=web_link(_link(item), reply.url),
            title=title_text(item.get("title", "")),
            text=html_text(
                max([item.get("summary", ""), *(c.value for c in item.get("content", []))], key=len)
            ),
            guid=item.get("id", ""),
            published=parse_date(item.get("published") or dict(item).get("updated", ""), zone, now),
            tags=tuple(title_text(tag.term) for tag in item.get("tags", []) if tag.term),
            language=feed.feed.get("language") or "",
        )
        for item in feed.entries
    ]


def _link(item: Any) -> str:
    link: str = item.get("feedburner_origlink") or item.get("link", "")
    # feedparser offers any GUID as the link, even one like "4711".
    return "" if item.get("guidislink") and link == item.get("id") and "://" not in link else link


def _json_feed(reply: Reply, zone: tzinfo, now: datetime) -> list[Entry]:
    try:
        feed = json.loads(reply.body, strict=False)
    except (ValueError, RecursionError):
        raise Refusal("This is not a feed: it is broken JSON.") from None
    if not isinstance(feed.get("items"), list):
        raise Refusal('This is not a feed: it is JSON without a list of "items".')
    return [
        Entry(
            link=web_link(_field(item, "url", "external_url"), reply.url),
            title=title_text(_field(item, "title")),
            text=html_text(_field(item, "content_html"))
            or plain_text(_field(item, "content_text", "summary")),
            guid=_field(item, "id"),
            published=parse_date(_field(item, "date_published", "date_modified"), zone, now),
            tags=tuple(title_text(tag) for tag in item.get("tags") or [] if isinstance(tag, str)),
            language=_field(item, "language") or _field(feed, "language"),
        )
        for item in feed["items"]
        if isinstance(item, dict)
    ]


def _field(item: dict[str, Any], *names: str) -> str:
    return next(
        (str(item[name]) for name in names if isinstance(item.get(name), str | int) and item[name]), ""
    )
