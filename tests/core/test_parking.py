from contextlib import contextmanager
from unittest.mock import patch

import pytest

from nichewire.drain import MAX_ATTEMPTS
from nichewire.parking import REST
from nichewire.records.outbox import Alert
from nichewire_group import turns
from tests.newsroom import item

FERRY, QUAY = "https://coast.example/ferry", "https://harbour.example/quay"
MINUTES_OF_REST = REST.total_seconds() / 60


@contextmanager
def outage():
    with patch.object(turns, "store", side_effect=TimeoutError("The table is throttled.")):
        yield


def fail_until_parked(room):
    with outage():
        for _ in range(MAX_ATTEMPTS + 2):
            room.run(minutes=5)


def parked(room):
    return {each.url for each in room.materials() if each.parked}


def recoveries(room):
    return [each.recovery for each in room.home.rows(Alert, "news").range() if each.topic == "parked"]


@pytest.fixture
def room(room):
    room.feed("Coast", item("Ferry timetable changes from February", FERRY))
    fail_until_parked(room)
    assert parked(room) == {FERRY}
    return room


def test_what_an_outage_parked_goes_on_by_itself_after_a_rest(room):
    room.run(minutes=MINUTES_OF_REST / 2)
    assert parked(room) == {FERRY}
    assert "It is tried again at" in room.command("why", "news", FERRY).out

    room.run(minutes=MINUTES_OF_REST / 2)
    room.run(minutes=5)

    assert [bool(each.grouping) for each in room.materials()] == [True]
    assert recoveries(room) == [False, True]


def test_what_is_parked_a_second_time_waits_for_a_person_under_the_same_alert(room):
    with outage():
        room.run(minutes=MINUTES_OF_REST)
    assert parked(room) == set()
    fail_until_parked(room)

    room.run(minutes=10 * MINUTES_OF_REST)

    assert parked(room) == {FERRY}
    assert recoveries(room) == [False]


def test_what_waits_for_a_person_keeps_no_other_from_its_second_round(room):
    with outage():
        room.run(minutes=MINUTES_OF_REST)
    fail_until_parked(room)
    room.feed("Harbour", item("North quay closes for dredging", QUAY))
    fail_until_parked(room)
    assert parked(room) == {FERRY, QUAY}

    room.run(minutes=MINUTES_OF_REST)

    assert parked(room) == {FERRY}


def test_the_alert_ends_when_a_revision_frees_the_item_so_that_the_next_is_heard_of(room):
    room.feed("Coast", item("Ferry timetable changes from March", FERRY))
    room.run(minutes=MINUTES_OF_REST / 2)
    room.run(minutes=5)

    assert recoveries(room) == [False, True]
