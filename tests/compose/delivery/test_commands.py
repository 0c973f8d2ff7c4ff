from typing import get_args

import pytest

from nichewire.config.channels import Channel
from nichewire.config.problems import BrokenConfig
from nichewire.records.edition import Amendment, Correction, Edition
from nichewire_compose.delivery.layout import Layout
from tests.fakes.web import Page
from tests.mailroom import HEADLINES, deliveries, dispatch, drop, entry, publish, send, story, three_parts
from tests.newsroom import MONDAY, niche_of

BOT = {"kind": "telegram", "token": "${T}", "chat": "@a"}


@pytest.mark.parametrize(
    ("channel", "message"),
    [
        (BOT | {"token": "123:literal"}, "config holds no secrets"),
        ({"kind": "webhook", "url": "https://hooks.example/literal"}, "is a secret"),
        ({"kind": "webhook", "url": "http://me:literal@127.0.0.1/x"}, "is a secret"),
        ({"kind": "smtp", "host": "a", "sender": "a@b.example", "password": "literal"}, "holds no secrets"),
        ({"kind": "apprise", "url": "slack://literal/b/c"}, "holds no secrets"),
        ({"kind": "slack"}, "are apprise"),
        (BOT | {"url": "${U}"}, 'has no "url"'),
        (BOT | {"brief": "9:00"}, 'Did you mean "briefs"'),
        (BOT | {"template": "{titel}"}, "{titel} is not a blank"),
        (BOT | {"instant": {"per_day": 3}}, "no rule"),
        (BOT | {"instant": {"surge": True, "quiet": "night"}}, "22:00-07:00"),
        ({"kind": "ses", "sender": "a@b.example", "admin": True}, "must not go to subscribers"),
        ({"kind": "ses", "sender": "nobody"}, "not a mail address"),
    ],
)
def test_a_channel_that_is_written_wrong_is_refused_with_the_fix(channel, message):
    with pytest.raises(BrokenConfig) as refused:
        niche_of(deliver=[channel])
    assert message in str(refused.value) and "literal" not in str(refused.value)


def test_one_chat_twice_needs_names():
    with pytest.raises(BrokenConfig, match="name of its own"):
        niche_of(deliver=[BOT, BOT])
    assert niche_of(deliver=[BOT, BOT | {"kind": "Telegram", "name": "b"}]).channel("b")


def test_a_channel_can_be_tested_before_the_first_run(room, hook, telegram):
    room.feed("Coast")
    room.configure(deliver=[hook.channel(), telegram.channel()])
    assert room.command("send", "news", "--test", "--channel", "telegram").code == 0
    assert "This channel works" in telegram.texts[0] and hook.bodies == []

    hook.faults += [Page(status=500)]
    failed = room.command("send", "news", "--test", "--channel", "webhook")
    assert failed.code == 1 and "HTTP 500" in failed.out
    assert room.command("--json", "deliveries", "news", "--failed").rows == []


def test_a_dry_run_prints_what_would_go_and_stores_nothing(room, telegram):
    room.configure(deliver=[telegram.channel()])
    publish(room, three_parts())
    parts = room.command("--json", "send", "news", "--dry-run").rows
    assert telegram.messages == deliveries(room) == []

    dispatch(room)
    assert [each["body"] for each in parts] == [each["text"] for each in telegram.messages]


def test_send_gives_a_new_channel_the_newest_edition_once(room, hook):
    room.feed("Coast", story(0))
    room.run()
    room.configure(deliver=[hook.channel()])
    room.command("send", "news")

    assert "not sent twice" in room.command("send", "news").out
    assert len(hook.bodies) == 1


def test_a_failure_can_be_dismissed_and_what_was_sent_cannot_be_resent(room, hook):
    hook.faults += [Page(status=410)]
    failed = send(room, hook.channel(), [entry(1)])
    assert room.command("resend", "news", "--dismiss").code == 0
    assert room.command("--json", "deliveries", "news", "--failed").rows == []

    assert room.command("resend", "news", failed.id).code == 0
    assert room.command("resend", "news", failed.id).code == 1
    assert len(hook.bodies) == 1


def test_a_wrong_lead_is_mended_on_the_site_and_in_telegram_and_a_correction_is_offered(room, hook, telegram):
    room.configure(deliver=[hook.channel(), telegram.channel()])
    room.feed("Coast", story(0), story(1))
    room.run()
    wrong = room.daily()["entries"][0]["title"]
    [right] = set(HEADLINES[:2]) - {wrong}
    drop(room, next(each.id for each in room.materials() if each.title == wrong))

    assert "add --send" in room.command("correct", "news").out
    [text] = telegram.texts
    assert wrong not in text and right in text and "An item was withdrawn." in text
    assert [each["title"] for each in room.daily()["entries"]] == [right]
    assert len(hook.bodies) == 1

    room.command("correct", "news", "--send")
    assert "No message" in room.command("correct", "news", "--send").out
    assert [body["type"] for body in hook.bodies] == ["edition", "correction"]
    assert wrong not in hook.messages[1].body.decode()


def test_an_edit_that_needs_fewer_messages_leaves_nothing_withdrawn_in_the_last(room, telegram):
    send(room, telegram.channel(), three_parts())
    for material in ("m2", "m0"):
        drop(room, material)
        assert room.command("correct", "news").code == 0

    assert ["Headline" in text for text in telegram.texts] == [True, False, False]
    assert "Headline 1" in telegram.texts[0]


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_every_kind_of_correction_has_words_of_its_own(language):
    niche = niche_of(language=language)
    corrections = [Correction(at=MONDAY, kind=kind, title="Ferry") for kind in get_args(Amendment)]
    edition = Edition.model_construct(corrections=corrections)
    notes = Layout(niche, Channel(kind="any"), "").corrections(edition)

    assert len(set(notes)) == 6
    assert ["Ferry" in note for note in notes] == [kind != "withdrawn" for kind in get_args(Amendment)]


def test_a_channel_with_nothing_to_get_stops_no_other(room, hook, telegram):
    room.feed("Coast", story(0))
    room.run()
    room.configure(deliver=[hook.channel(editions="monthly"), telegram.channel()])

    assert HEADLINES[0] in room.command("send", "news", "--dry-run").out
    assert "gets nothing" in room.command("send", "news").out
    assert len(telegram.texts) == 1
    assert room.command("send", "news", "--channel", "webhook").code == 1
