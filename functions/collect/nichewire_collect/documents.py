"""A reply's bytes as HTML, XML or JSON."""

import json
import re
from contextlib import suppress
from typing import Any

import httpx
from lxml import etree, html

from nichewire.errors import Refusal
from nichewire.net.fetch import BLOCKED, Reply
from nichewire.net.links import web_link
from nichewire_collect.markup import Element, printable

# With its declarations disarmed an entity is unknown to every parser, so none can expand or name a file.
ENTITY_DECLARATION = re.compile(rb"<!ENTITY", re.IGNORECASE)
BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
DECLARED = re.compile(rb"""(?:<\?xml[^>]*encoding|<meta[^>]*charset) ?= ?["']?([\w-]+)""", re.IGNORECASE)
# Documents under these names are written in their supersets, as browsers assume.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949", "shift_jis": "cp932"}


def page_markup(reply: Reply) -> str:
    from charset_normalizer import from_bytes

    return printable(_as_declared(reply) or str(from_bytes(reply.body).best() or ""))


def _as_declared(reply: Reply) -> str:
    """A bad byte costs only itself. Empty where most are bad, since the declaration is then wrong."""
    sent = httpx.Response(200, headers={"content-type": reply.headers.get("content-type", "").encode()})
    written = DECLARED.search(reply.body, 0, 4096)
    name = sent.charset_encoding or (written[1].decode().lower() if written else "")
    with suppress(LookupError, ValueError):
        text = reply.body.decode(SUPERSETS.get(name, name or "utf-8"), "replace")
        bad, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
        if bad <= beyond_ascii - bad + bool(name):
            return text
    return ""


def html_page(reply: Reply) -> html.HtmlElement:
    """Its `base` is what its relative links start from."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(f"{page_markup(reply)}<p>".encode(), parser)
    if page is None:
        raise Refusal("This is not a web page.")
    declared = page.find(".//base[@href]")
    base = "" if declared is None else web_link(declared.get("href", ""), reply.url)
    page.getroottree().docinfo.URL = base or reply.url
    return page


def xml_bytes(reply: Reply) -> bytes:
    """In UTF-8, whatever it came in, and without entities of its own."""
    from feedparser.encodings import convert_to_utf8

    found: dict[str, Any] = {}
    headers = {"content-type": reply.headers.get("content-type", "application/xml")}
    xml: bytes = convert_to_utf8(headers, reply.body.lstrip(), found)
    # After one bad byte, feedparser reads the whole document in one of these.
    if found["encoding"] in ("windows-1252", "iso-8859-2") and (text := _as_declared(reply)):
        xml = convert_to_utf8({"content-type": "text/xml; charset=utf-8"}, text.lstrip().encode(), {})
    with suppress(UnicodeError):  # UTF-8 that was labelled Latin-1, which feedparser mends only as it parses
        xml = xml.decode().encode("latin-1").decode().encode()
    return ENTITY_DECLARATION.sub(b"<!UNREAD", xml)


def escape_ampersands(xml: bytes) -> bytes:
    """The commonest fault in XML. Left in, it makes a lenient parser read "?a=1&copy=2" as a sign."""
    return BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", xml)


def xml_tree(xml: bytes, *, recover: bool = False) -> Element | None:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=recover)
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError:
        return None


def json_value(reply: Reply) -> Any:
    try:
        return json.loads(reply.body.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        raise unexpected(reply, "The reply is not JSON, or is broken.") from None


def json_text(item: Any, *names: str) -> str:
    """The first of these fields that holds a string or a whole number."""
    values = (item.get(name) for name in names) if isinstance(item, dict) else ()
    return next((str(value) for value in values if value and type(value) in (str, int)), "")


def unexpected(reply: Reply, cause: str) -> Refusal:
    """The error for a success that holds the wrong thing."""
    return Refusal(f"{BLOCKED}." if reply.is_challenge else cause)
