"""A sitemap: plain, news or an index of others, gzipped or not."""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from nichewire.errors import Refusal
from nichewire.net.fetch import Reply
from nichewire.net.links import web_link
from nichewire_collect.article_links import is_landing_page, is_wanted
from nichewire_collect.documents import unexpected, xml_bytes, xml_tree
from nichewire_collect.entries import Entry, refuse_too_many
from nichewire_collect.markup import Element, one_line, title_text
from nichewire_collect.visit import Visit

MAX_BYTES, MAX_ADDRESSES = 53_000_000, 50_000  # the protocol's own limits
MAX_KEPT = 2000
MAX_CHILDREN = 5
OF_ARTICLES = re.compile(r"news|post|article|blog|stor(?:y|ies)", re.IGNORECASE)
OF_LISTS = re.compile(r"(?<![a-z])(?:tags?|categor\w+|authors?|users|taxonom\w+)(?![a-z])", re.IGNORECASE)
BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
SHARED_STAMP = 5  # so many pages "changed" in one second were only rebuilt


def read(visit: Visit) -> list[Entry]:
    entries = _entries(visit, visit.document(MAX_BYTES), depth=0)
    stamps = Counter(each.published for each in entries if each.rough_date and _has_time(each))
    rebuilt = {moment for moment, count in stamps.items() if count >= SHARED_STAMP}
    return _newest([replace(each, published=None) if each.published in rebuilt else each for each in entries])


def _entries(visit: Visit, reply: Reply, depth: int) -> list[Entry]:
    xml = xml_bytes(reply)
    root = xml_tree(xml)
    if root is None:
        root = xml_tree(BARE_AMPERSAND.sub(b"&amp;", xml), recover=True)
    if root is None or not str(root.tag).endswith(("urlset", "sitemapindex")):
        raise unexpected(reply, "This is not a sitemap.")
    refuse_too_many(len(root), MAX_ADDRESSES)
    pages = (_entry(visit, url, reply.url) for url in root.iterfind("{*}url"))
    entries = [
        each
        for each in pages
        if each.link and is_wanted(visit.source, each.link)
        if visit.source.include or not each.rough_title or not is_landing_page(each.link)
    ]
    children = _children(root, reply.url)
    if children and depth == 2:
        raise Refusal("Its indexes of sitemaps are nested more than two deep. Give one of the sitemaps.")
    for child in children:
        visit.expect_change()  # an index stays the same while its sitemaps change
        entries += _entries(visit, visit.get(replace(visit.request(child), max_bytes=MAX_BYTES)), depth + 1)
    return entries


def _children(root: Element, base: str) -> list[str]:
    """Those last changed. Where an index does not say, those named for articles, and then the last listed."""
    ranks = {}
    for place, child in enumerate(root.iterfind("{*}sitemap")):
        link, changed = web_link(child.findtext("{*}loc", ""), base), child.findtext("{*}lastmod", "").strip()
        name = link.rpartition("/")[2]
        if link and not OF_LISTS.search(name):
            ranks[link] = changed[:10], bool(OF_ARTICLES.search(name)), place == 0, place
    chosen = sorted(ranks, key=ranks.__getitem__)[-MAX_CHILDREN:]
    return [link for link in ranks if link in chosen]


def _entry(visit: Visit, url: Element, base: str) -> Entry:
    link = web_link(url.findtext("{*}loc", ""), base)
    title = title_text(url.findtext("{*}news/{*}title", ""))
    published = visit.dates.read(url.findtext("{*}news/{*}publication_date", ""))
    slug = unquote(urlsplit(link).path).rstrip("/").rpartition("/")[2]
    return Entry(
        link=link,
        title=title or one_line(re.sub(r"\.\w{3,5}$|[-_]", " ", slug)).capitalize(),
        published=published or visit.dates.read(url.findtext("{*}lastmod", "")),
        language=one_line(url.findtext("{*}news/{*}publication/{*}language", "")),
        rough_title=not title,
        rough_date=not published,
    )


def _has_time(entry: Entry) -> bool:
    return bool(entry.published and (entry.published.hour or entry.published.minute))


def _newest(entries: list[Entry]) -> list[Entry]:
    """In their order. Of the undated, both ends are kept, since a site adds at one or the other."""

    def age(place: int) -> tuple[float, int]:
        published = entries[place].published
        return -published.timestamp() if published else 0, min(place, len(entries) - place)

    return [entries[place] for place in sorted(sorted(range(len(entries)), key=age)[:MAX_KEPT])]
