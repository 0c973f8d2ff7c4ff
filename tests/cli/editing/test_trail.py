from datetime import timedelta

import pytest

from nichewire_collect.expiring import expire
from tests.fakes.editor import ScriptedEditor
from tests.harbour import ARCHIVE, CASINO, COPY, FERRY, QUIZ, SALE, SOLD, WIRE, first_morning, rule
from tests.newsroom import item


def why(room, link):
    ran = room.command("why", "news", link)
    assert ran.code == 0, ran.err
    return ran.out


@pytest.mark.parametrize(
    ("url", "said"),
    [
        (
            FERRY,
            [
                "Published in daily/2027-01-04 as entry",
                '+25 trigger: works: "timetable"',
                "09:00 UTC in Coast",
            ],
        ),
        (CASINO, ['it was filtered, because it has the excluded keyword "casino"']),
        (ARCHIVE, ["it is backfill", "over 48 hours old"]),
        (QUIZ, ["Left out of daily/2027-01-04: nobody else reports it", "no paid call"]),
        (COPY, ["folded as a copy of “Board approves the northern sea wall”", "one of 2 reports"]),
    ],
)
def test_why_gives_the_reason_whether_an_item_was_published_or_not(room, url, said):
    first_morning(room)

    told = why(room, url)

    assert [words for words in said if words not in told] == []


def test_why_follows_what_readers_see_after_a_correction(room):
    first_morning(room)
    lead = room.daily()["entries"][0]["url"]
    other = SOLD if lead == SALE else SALE
    assert "as the lead" in why(room, lead)
    assert "as a source of the lead" in why(room, other)

    rule(room, "drop", lead, note="It was a hoax")
    rule(room, "pin", QUIZ)

    assert "Withdrawn from daily/2027-01-04: ann dropped it at 2027-01-04 09:00 UTC" in why(room, lead)
    assert "as flash 1" in why(room, other)
    assert "an editor asked for it, so it is a candidate for daily/2027-01-05" in why(room, QUIZ)


@pytest.mark.parametrize(
    "spelling",
    [
        "coast.example/ferry",
        "HTTP://WWW.Coast.Example:80/ferry/",
        " <https://coast.example/ferry?utm_source=a&amp;fbclid=b#top> ",
        "//coast.example/%66erry",
    ],
)
def test_any_spelling_of_a_link_finds_its_item(room, spelling):
    first_morning(room)

    assert room.command("why", "news", spelling, "--json").rows[0]["url"] == FERRY


def test_a_fragment_tells_apart_the_items_that_share_a_link(room):
    room.feed("Log", *(item(f"Version {n} is out", f"https://log.example/changes#v{n}") for n in (1, 2)))
    room.run()

    assert [why(room, f"log.example/changes#v{n}")[:9] for n in (1, 2)] == ["Version 1", "Version 2"]


def test_an_unknown_link_names_the_source_that_should_have_carried_it_and_its_health(room):
    first_morning(room)
    del room.web.pages["/Coast.xml"]
    room.run(hours=3)

    told = why(room, "https://coast.example/never")

    assert "It should have come from Coast" in told
    assert "404" in told
    assert "no source of news is known to carry" in why(room, "https://elsewhere.example/1")
    assert room.command("why", "news", "what is this").code == 1


def test_an_expired_item_is_not_called_never_seen(room):
    first_morning(room)
    room.now += timedelta(days=182)
    expire(room.home, "news")

    assert "Seen over 180 days ago" in why(room, QUIZ)


def test_why_gives_both_scores_against_the_threshold_and_the_cost(room, web):
    model, title = ScriptedEditor(web), "Board approves the northern sea wall"
    model.scores[title] = (80, 76)
    steps = dict.fromkeys(("prefilter", "score", "write"), "editor")
    room.configure(focus="Harbours.", models={"editor": model.model(input_price=2)}, steps=steps)
    room.feed("Harbour", item(title, SALE, text=WIRE))
    room.run()

    told = why(room, SALE)

    for words in ("First score 80", "Second score 76", "78 against a threshold of 76", "It is selected"):
        assert words in told
    assert f"Its share of {len(model.calls)} calls" in told
    assert "in money" in told
