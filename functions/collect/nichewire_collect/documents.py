"""A reply's bytes as HTML, XML or JSON."""

import json
import re
from contextlib import suppress
from typing import Any

import httpx
from lxml import etree

from nichewire.errors import Refusal
from nichewire.net.fetch import BLOCKED, Reply
from nichewire.net.links import web_link
from nichewire_collect.markup import UNPRINTABLE, Element

# With its declarations disarmed an entity is unknown to every parser, so none can expand or name a file.
ENTITY_DECLARATION = re.compile(rb"<!ENTITY", re.IGNORECASE)


def page_markup(reply: Reply) -> str:
    from charset_normalizer import detect

    decoded = httpx.Response(
        200,
        headers={"content-type": reply.headers.get("content-type", "").encode()},
        content=reply.body,
        default_encoding=lambda body: detect(body)["encoding"] or "utf-8",
    )
    return UNPRINTABLE.sub("", decoded.text)


def html_page(reply: Reply) -> Element:
    """Its `base` is what its relative links start from."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.HTML(f"{page_markup(reply)}<p>".encode(), parser)
    if page is None:
        raise Refusal("This is not a web page.")
    declared = page.find(".//base[@href]")
    base = "" if declared is None else web_link(declared.get("href", ""), reply.url)
    page.getroottree().docinfo.URL = base or reply.url
    return page


def xml_bytes(reply: Reply) -> bytes:
    """In UTF-8, whatever it came in, and without entities of its own."""
    from feedparser.encodings import convert_to_utf8

    headers = {"content-type": reply.headers.get("content-type", "application/xml")}
    xml: bytes = convert_to_utf8(headers, reply.body.lstrip(), {})
    with suppress(UnicodeError):  # UTF-8 that was labelled Latin-1, which feedparser mends only as it parses
        xml = xml.decode().encode("latin-1").decode().encode()
    return ENTITY_DECLARATION.sub(b"<!UNREAD", xml)


def xml_tree(xml: bytes, *, recover: bool = False) -> Element | None:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=recover)
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError:
        return None


def json_value(reply: Reply) -> Any:
    try:
        return json.loads(reply.body, strict=False)
    except (ValueError, RecursionError):
        raise unexpected(reply, "The reply is not JSON, or is broken.") from None


def json_text(item: Any, *names: str) -> str:
    """The first of these fields that holds a string or a whole number."""
    values = (item.get(name) for name in names) if isinstance(item, dict) else ()
    return next((str(value) for value in values if value and type(value) in (str, int)), "")


def unexpected(reply: Reply, cause: str) -> Refusal:
    """The error for a success that holds the wrong thing."""
    return Refusal(f"{BLOCKED}." if reply.is_challenge else cause)
