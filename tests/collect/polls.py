"""Runs collect alone, and looks at what it left."""

import json
from datetime import timedelta

from nichewire.config.snapshot import live_niche
from nichewire.records.outbox import Alert
from nichewire.records.source import SourceState
from nichewire.storage.texts import load_texts
from nichewire_collect.handler import handle, handle_tick

PROSE = (
    "The harbour board met on Monday and agreed to dredge the north channel before the spring tides. " * 12
)


def poll(room, **later):
    """Returns the materials, oldest first."""
    tick(room, **later)
    collect(room)
    return room.materials()


def tick(room, **later):
    room.now += timedelta(**later)
    handle_tick({}, room.home)
    assert live_niche(room.home, "news"), alerts(room)


def collect(room):
    handle({"Records": [{"body": each.body} for each in room.home.queues["collect"].receive()]}, room.home)


def titles(room, **later):
    return sorted(material.title for material in poll(room, **later))


def state(room, name=None):
    sources = live_niche(room.home, "news").sources
    source = next(each for each in sources if name in (None, each.name))
    return room.home.rows(SourceState, "news").get(source.key)


def alerts(room):
    return [alert.text for alert in room.home.rows(Alert, "news").range()]


def text_of(room, material):
    return load_texts(room.home.bucket, [material])[material.id]


def asked(web, path):
    return [each for each in web.asked if each.path.partition("?")[0] == path]


def preview(room, page, *options):
    body = json.dumps(page) if isinstance(page, dict | list) else page
    return room.command("--json", "preview", room.web.serve("/previewed", body), *options)


def article(head="", body="", title="Channel to be dredged"):
    return f"<html><head>{head}</head><body><article><h1>{title}</h1>{body}<p>{PROSE}</p></article>"
