from datetime import timedelta

from tests.newsroom import MONDAY, item


def test_the_first_run_publishes_today_with_one_entry_for_each_event(room):
    room.feed(
        "Harbour", item("Lighthouse Trust buys Skerry Point for 4 million", "https://harbour.example/1")
    )
    room.feed(
        "Coast",
        item("Skerry Point sold to Lighthouse Trust for 4 million", "https://coast.example/1"),
        item("Ferry timetable changes from February", "https://coast.example/2"),
        item(
            "Old regatta results are in the archive", "https://coast.example/3", MONDAY - timedelta(days=400)
        ),
    )
    room.run()

    lead, other = room.daily()["entries"]
    assert {source["name"] for source in lead["sources"]} == {"Harbour", "Coast"}
    assert other["title"] == "Ferry timetable changes from February"


def test_a_second_run_adds_nothing_and_changes_no_edition(room):
    room.feed("Coast", item("Ferry timetable changes from February", "https://coast.example/2"))
    room.run()
    materials, daily = room.materials(), room.daily()

    room.run(hours=3)

    assert (room.materials(), room.daily()) == (materials, daily)
