"""Brings a niche's files up to date, writing only those that changed, and pages before what links to them."""

import json
import mimetypes
from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from nichewire.clock import stamp
from nichewire.config.niche import Niche
from nichewire.config.snapshot import live_niches
from nichewire.home import Home
from nichewire.ids import digest
from nichewire.records.base import Stored
from nichewire.records.decision import Decision, rulings
from nichewire.records.edition import Edition, Entry, Listing
from nichewire.records.event import HOT_NOW, HotList
from nichewire.records.material import Material
from nichewire.storage.events import load_events
from nichewire_compose.editions.entries import entry_for
from nichewire_compose.editions.showing import shown_edition

RECENT_EDITIONS = 10
LATEST = 60

TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
TEMPLATES.filters["stamp"] = stamp


class Written(Stored):
    shelf = "written"

    digests: dict[str, str]


def update_site(home: Home, niche: Niche) -> None:
    if niche.private:
        return
    rows = home.rows(Written, niche.name)
    before = rows.get("site") or Written(id="site", digests={})
    digests = {}
    for path, text in _files(home, niche):
        digests[path] = digest(text)
        if digests[path] != before.digests.get(path):
            kind = f"{mimetypes.guess_type(path)[0]}; charset=utf-8"
            home.site.put(path, text.encode(), content_type=kind, cache_control="public, max-age=60")
    rows.update("site", lambda _: before.but(digests=digests))


def _files(home: Home, niche: Niche) -> Iterator[tuple[str, str]]:
    standing = rulings(home.rows(Decision, niche.name).range())
    listings = home.rows(Listing, niche.name).timeline(newest_first=True, limit=RECENT_EDITIONS)
    editions = [found for each in listings if (found := shown_edition(home, niche.name, each.id, standing))]
    hot_list = home.rows(HotList, niche.name).get(HOT_NOW)
    heats = hot_list.events if hot_list else ()
    newest = list(home.rows(Material, niche.name).timeline(newest_first=True, limit=LATEST))
    recent = [each.grouping.event for each in newest if each.grouping]
    events = load_events(home, niche.name, [*recent, *(heat.event for heat in heats)], newest)
    entries = {key: entry for key, each in events.items() if (entry := entry_for(each, standing))}
    hot = [(heat, entries[heat.event]) for heat in heats if heat.event in entries]
    latest = [entries[key] for key in dict.fromkeys(recent) if key in entries]

    def page(template: str, **values: object) -> str:
        return TEMPLATES.get_template(template).render(niche=niche, **values)

    yield "site.css", files(__package__).joinpath("templates/site.css").read_text("utf-8")
    for edition in editions:
        yield f"{niche.name}/{edition.id}/index.html", page("edition.html", edition=edition, root="../../../")
        yield f"{niche.name}/api/{edition.id}.json", json.dumps(_edition_json(edition), ensure_ascii=False)
    hot_json = [heat.model_dump() | {"id": heat.event, "title": entry.title} for heat, entry in hot]
    yield f"{niche.name}/api/hot.json", json.dumps({"events": hot_json}, ensure_ascii=False)
    base = (niche.site_url or home.site_url).rstrip("/")
    yield f"{niche.name}/feed.xml", page("feed.xml", editions=editions, base=base and f"{base}/{niche.name}/")
    yield (
        f"{niche.name}/index.html",
        page("front.html", editions=editions, hot=hot, latest=latest, root="../"),
    )
    yield (
        "index.html",
        page("niches.html", niches=[each for each in live_niches(home) if not each.private], root=""),
    )


def _edition_json(edition: Edition) -> dict[str, object]:
    def listed(entries: tuple[Entry, ...]) -> list[object]:
        return [entry.model_dump(mode="json") for entry in entries]

    covers = {"from": stamp(edition.covers_from), "to": stamp(edition.covers_to)}
    return {"covers": covers, "entries": listed(edition.entries), "flashes": listed(edition.flashes)}
