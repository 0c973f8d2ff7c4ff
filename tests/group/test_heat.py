from datetime import timedelta

import pytest

from nichewire.records.analysis import Analysis
from nichewire.records.material import Material
from nichewire.records.source import SourceState
from tests.group.stage import FERRY, SALE


def reported(stage, **hours_ago):
    """One event, by each named source so long ago."""
    keys = [stage.add(SALE[0], by=source, hours_ago=hours) for source, hours in hours_ago.items()]
    stage.wake()
    return keys


def polled(stage, source, first, last):
    first, last = (stage.now - timedelta(hours=hours) for hours in (first, last))
    stage.rows(SourceState).put(SourceState(id=source, first_good_poll=first, last_good_poll=last))


def test_each_participant_counts_by_its_latest_report_and_halves_every_day(stage):
    reported(stage, coast=24, harbour=0, old=49)
    [heat] = stage.hot().events
    assert (heat.heat, heat.participants) == (15, 2)
    assert (len(heat.hourly), heat.hourly[-1]) == (24, 15)


def test_ten_posts_from_one_outlet_are_one_participant(stage):
    keys = stage.group(*[SALE[0]] * 10, by="coast")
    assert stage.together(*keys)
    assert stage.hot().events == ()

    stage.group(SALE[1], by="harbour")
    assert [(heat.heat, heat.participants) for heat in stage.hot().events] == [(20, 2)]


def test_signals_alone_make_no_heat(stage):
    assert stage.together(*stage.group(*SALE, signal=True))
    assert (stage.hot().events, stage.hot().signals) == ((), ())


def test_a_lone_report_that_gathers_signals_shows_under_signals_until_another_reports_it(stage):
    [key] = stage.group(SALE[0])
    sightings = stage.rows(Material).get(key).sightings
    stage.send_back(key, sightings=(*sightings, stage.sighting("@ann", signal=True), stage.sighting("relay")))
    stage.wake()
    assert [(heat.event, heat.participants) for heat in stage.hot().signals] == [(key, 2)]

    stage.group(SALE[1])
    assert (stage.hot().signals, stage.hot().events[0].participants) == ((), 3)


def test_backfill_is_grouped_and_gives_no_heat(stage):
    assert stage.together(*stage.group(*SALE, backfill=True))
    assert stage.hot().events == ()


def test_a_material_that_comes_back_filtered_loses_its_heat(stage):
    first, _ = stage.group(*SALE[:2])
    stage.send_back(first, analysis=Analysis(config="", filtered="it is sponsored"))
    stage.wake()
    assert stage.hot().events == ()


def test_a_dropped_material_gives_no_heat_until_that_is_undone(stage):
    first, _ = stage.group(*SALE[:2])
    decision = stage.decide("drop", first)
    assert stage.hot().events == ()
    stage.undo(decision)
    assert stage.hot().events[0].participants == 2


@pytest.mark.parametrize(
    ("hours_ago", "trend", "surge"),
    [
        ({"a": 2, "b": 1}, "new", False),
        ({"a": 8, "b": 7}, "down", False),
        ({"a": 8, "b": 7, "c": 1}, "up", False),
        ({**dict.fromkeys("abcdef", 7), "g": 1}, "flat", False),
        ({**dict.fromkeys("abc", 7), **dict.fromkeys("def", 1)}, "up", True),
        ({**dict.fromkeys("abcd", 7), **dict.fromkeys("efg", 1)}, "up", False),
    ],
)
def test_trend_and_surge_compare_with_six_hours_earlier(stage, hours_ago, trend, surge):
    reported(stage, **hours_ago)
    assert [(heat.trend, heat.surge) for heat in stage.hot().events] == [(trend, surge)]


@pytest.mark.parametrize(("last_good_poll", "trend"), [(1, "down"), (4, "flat")])
def test_a_lagging_source_makes_no_false_trend(stage, last_good_poll, trend):
    for source in "abcdef":
        polled(stage, source, 100, last_good_poll)
    stage.add(SALE[0], by="steady", hours_ago=6.5)
    stage.add(SALE[0], by="steady", hours_ago=0.5)
    reported(stage, **dict.fromkeys("abcdef", 7))
    assert [heat.trend for heat in stage.hot().events] == [trend]


def test_a_newly_added_source_makes_no_false_rise(stage):
    polled(stage, "added", 0, 0)
    reported(stage, a=8, b=7, added=1)
    assert [(heat.trend, heat.participants) for heat in stage.hot().events] == [("down", 3)]


def test_heat_fades_with_no_news_and_the_next_event_moves_up(stage):
    stage.configure(hot_list=1)
    sale = stage.group(*SALE, *SALE, *SALE, hours_ago=46)[0]
    ferry = stage.group(*FERRY)[0]
    assert [heat.event for heat in stage.hot().events] == [sale]
    stage.wake(hours=3)
    assert [heat.event for heat in stage.hot().events] == [ferry]
    stage.wake(days=2)
    assert stage.hot().events == ()
