import json
from collections import Counter
from datetime import timedelta

import pytest

from nichewire.ids import digest
from nichewire.receipts.statements import receipts_for
from nichewire.records.decision import Decision
from nichewire.records.material import Material
from nichewire.records.outbox import Incident
from nichewire_analyze.handler import handle
from nichewire_analyze.steps import take_through
from tests.newsroom import item

TEXT = (
    "The port opened a berth for 12 ships on the east quay. " + "More cranes are to follow in spring. " * 90
)


def publish(room, *titles, name="wire", text=TEXT, hurry=True, at=None, **source):
    links = [f"https://{name}.example/{digest(title)}" for title in titles]
    room.feed(
        name, *(item(*each, at or room.now, text) for each in zip(titles, links, strict=True)), **source
    )
    room.run(hurry=hurry)


def material(room, title):
    return next(each for each in room.materials() if each.title == title)


def analysis(room, title):
    return material(room, title).analysis


def shape(editor):
    return [(call.task, len(call.items)) for call in editor.calls]


def many(count):
    return [f"Report number {number} from the harbour" for number in range(count)]


def test_an_item_is_selected_on_two_scores_and_written_up(room, editor):
    editor.scores["Big berth"] = 80, 72
    publish(room, "Big berth")
    found = analysis(room, "Big berth")
    assert (found.selected, found.score, found.by_model, found.tone) == (True, 76, True, "neutral")
    assert [(each.value, each.axes) for each in found.judgement.scores] == [
        (80, {"relevance": 7}),
        (72, {"relevance": 7}),
    ]
    assert found.facts[0].quote in TEXT
    assert [call.task for call in editor.calls] == ["prefilter", "score", "score", "write"]
    first, second = editor.asked("score")
    assert len(first["text"]) == 1200
    assert second == {"title": "Big berth", "text": TEXT.strip()}  # with no source, and no first score
    assert all("Harbours and shipping." in call.system for call in editor.calls)


@pytest.mark.parametrize(
    ("tier", "scores", "asked", "selected", "written"),
    [
        ("media", (80, 71), 2, False, True),
        ("media", (61, 91), 2, True, True),
        ("media", (60, 99), 1, False, True),
        ("media", (50, 99), 1, False, False),
        ("affiliated", (50, 80), 2, True, True),
        ("official", (45, 75), 2, True, True),
        ("official", (44, 99), 1, False, False),
    ],
)
def test_the_tier_sets_the_threshold(room, editor, tier, scores, asked, selected, written):
    editor.scores["A berth"] = scores
    publish(room, "A berth", tier=tier)
    found = analysis(room, "A berth")
    assert (len(editor.asked("score")), found.selected, found.by_model) == (asked, selected, written)
    assert bool(found.rejected) == (scores[0] == 44)


@pytest.mark.parametrize(("best", "entries"), [(49, 12), (50, 1)])
def test_the_floor_gives_way_only_to_a_model_that_would_empty_every_edition(room, editor, best, entries):
    titles = [" ".join(digest(str(number), word)[:7] for word in "abcde") for number in range(20)]
    editor.scores[titles[0]] = best, best
    for title in titles:
        room.feed(title[:7], item(title, f"https://{title[:7]}.example/", room.now), owner=title[:7])
    room.run(days=1)
    assert len(room.daily("2027-01-05")["entries"]) == entries
    assert bool(room.home.rows(Incident, "news").get("scores")) == (best == 49)


def test_nothing_is_selected_on_one_score(room, editor):
    editor.scores["A berth"] = 95, 95
    editor.faults += [None, None, "blank", "blank"]
    publish(room, "A berth")
    found = analysis(room, "A berth")
    assert (found.selected, found.score) == (False, 95)
    assert "no second score" in found.judgement.why


def test_the_first_steps_go_in_batches(room, editor):
    editor.usual = 55
    publish(room, *many(10))
    assert shape(editor) == [("prefilter", 10), ("score", 8), ("score", 2), *[("write", 4)] * 2, ("write", 2)]


def test_thorough_scores_all_twice_and_writes_all_singly(room, editor):
    room.configure(thorough=True)
    publish(room, *many(2))
    assert shape(editor) == [("prefilter", 1)] * 2 + [("score", 1)] * 4 + [("write", 1)] * 2


def test_only_block_stops_an_item_and_never_on_a_title_alone(room, editor):
    editor.verdicts = {"Spam": "BLOCK", "Unsure": "UNKNOWN", "Bare title": "BLOCK"}
    editor.usual = 90
    publish(room, "Spam", "Unsure")
    publish(room, "Bare title", name="titles", text="")
    assert material(room, "Spam").state == "filtered"
    assert analysis(room, "Unsure").selected
    bare = analysis(room, "Bare title")
    assert (bare.judgement.verdict, bare.selected, bare.summary) == ("UNKNOWN", True, "")
    assert [each["title"] for each in editor.asked("write")] == ["Unsure"]


def test_an_editor_overrules_a_block(room, editor):
    editor.verdicts["Spam"] = "BLOCK"
    publish(room, "Spam")
    key = material(room, "Spam").id
    decision = Decision(id="1", action="restore", materials=(key,), who="editor", at=room.now)
    room.home.rows(Decision, "news").put(decision)
    room.home.rows(Material, "news").update(key, lambda old: old.but(waits_for="analyze"))
    room.run()
    assert analysis(room, "Spam").judgement.state == "scored"
    assert not analysis(room, "Spam").filtered


def test_filtered_old_signal_and_copied_items_cost_nothing(room, editor):
    room.configure(filters=[{"exclude": "casino"}])
    editor.scores["A berth"] = 62, 62
    publish(room, "A berth")
    editor.calls.clear()
    publish(room, "A casino", name="a")
    publish(room, "Old news", name="b", at=room.now - timedelta(days=5))
    publish(room, "A link", name="c", role="signal")
    publish(room, "A berth", name="d")
    assert editor.calls == []
    copy, original = sorted(
        (each for each in room.materials() if each.title == "A berth"), key=lambda each: each.origin.name
    )
    assert (copy.analysis.judgement.copy_of, copy.score, copy.analysis.by_model) == (original.id, 62, True)
    assert analysis(room, "Old news").judgement.state == "not judged"
    assert len(receipts_for(room.home, "news", original.id)) == 4


def test_a_source_profile_beats_the_route_which_beats_the_default(room, editor):
    profiles = {"study": "Research.", "deal": "Money changes hands.", "general": "All else."}
    room.configure(profiles=profiles, default_profile="general")
    room.write("niches/news/prompts/profiles/study.md", "Mind the sample size.")
    editor.routes = {"Routed": "Deal", "Fixed": "deal", "Lost": "poetry"}
    publish(room, "Routed", "Lost")
    publish(room, "Fixed", name="journal", profile="study")
    chosen = [analysis(room, title).judgement.profile for title in ("Routed", "Lost", "Fixed")]
    assert chosen == ["deal", "general", "study"]
    assert "Mind the sample size." in editor.calls[-1].system


def test_tuning_moves_the_result_within_bounds_and_explains_itself(room, editor):
    room.configure(
        triggers=[{"category": "strike", "weight": 30, "keys": "strike"}],
        categories={"labour": "strike"},
        category_weights={"labour": 1.2},
    )
    editor.usual = 72
    publish(room, "A strike begins")
    publish(room, "A strike ends", name="favourite", weight=3)
    mild, heavy = analysis(room, "A strike begins"), analysis(room, "A strike ends")
    assert (mild.score, mild.selected, heavy.score) == (77, True, 82)
    assert [each.points for each in mild.parts if each.rule == "tuning"] == [3, 2]
    assert sum(each.points for each in heavy.parts) == pytest.approx(82)


def test_ungrounded_writing_is_retried_once_and_then_the_extract_stands(room, editor):
    editor.usual = 90
    editor.answers["write"] = lambda item: (
        editor.write(item) | {"summary": "The port now takes 40 ships a day."}
    )
    publish(room, "A berth")
    found = analysis(room, "A berth")
    assert [each.get("faults") for each in editor.asked("write")] == [
        None,
        ['the number "40" is not in the source'],
    ]
    assert (found.selected, found.by_model) == (True, False)
    assert found.summary.startswith("The port opened a berth for 12 ships")
    assert '"40"' in found.judgement.writing


def test_a_foreign_item_that_is_not_written_up_gets_a_title_and_a_labelled_extract(room, editor):
    publish(room, "Порт открыл причал", text="В порту открыли новый причал для судов.", language="ru")
    publish(room, "An English title", name="other")
    found = analysis(room, "Порт открыл причал")
    assert (found.headline, found.summary[:12]) == ("A title in translation", "[RU] В порту")
    assert [each.get("translate") for each in editor.asked("prefilter")] == [True, None]
    assert editor.asked("translate") == []


@pytest.mark.parametrize("given", [None, "A port", {"headline": "A port opens 7 berths", "entities": []}])
def test_a_title_that_the_prefilter_botches_is_asked_for_again(room, editor, given):
    editor.answers["prefilter"] = lambda item: editor.sort(item) | {"translation": given}
    publish(room, "Порт открыл причал")
    assert shape(editor) == [("prefilter", 1), ("score", 1), ("translate", 1)]
    assert analysis(room, "Порт открыл причал").headline == "A title in translation"


def test_a_model_that_is_chosen_to_translate_does_so(room, editor):
    models = room.settings["models"] | {"linguist": editor.model(model="linguist")}
    room.configure(models=models, steps=room.settings["steps"] | {"translate": "linguist"})
    publish(room, "Порт открыл причал")
    assert "translat" not in json.dumps(editor.calls[0].body)
    assert (editor.calls[-1].task, editor.calls[-1].body["model"]) == ("translate", "linguist")


@pytest.mark.parametrize("text", ["Comments", "Порт открыл причал - Морские вести", "Read more…"])
def test_a_title_with_a_scrap_of_text_is_not_written_up(room, editor, text):
    editor.usual = 90
    publish(room, "Порт открыл причал", text=text)
    assert analysis(room, "Порт открыл причал").judgement.writing == "Only its title was read."
    assert editor.asked("write") == []


def test_an_ungrounded_tag_is_dropped(room, editor):
    editor.usual = 90
    editor.answers["write"] = lambda item: editor.write(item) | {"tags": ["cranes", "OpenAI", "top 40"]}
    publish(room, "A berth")
    assert analysis(room, "A berth").tags == ("cranes",)


def test_a_short_post_in_the_language_stays_as_it_is(room, editor):
    editor.usual = 90
    publish(room, "The berth is open.", text="The berth is open. Come and see it on the east quay today.")
    assert analysis(room, "The berth is open.").selected
    assert editor.asked("write") == []


def test_a_batch_waits_fifteen_minutes_to_fill(room, editor):
    publish(room, *many(3), hurry=False)
    room.run(hurry=False, minutes=10)
    assert editor.calls == []
    room.run(hurry=False, minutes=5)
    assert shape(editor) == [("prefilter", 3), ("score", 3)]


def test_full_batches_and_official_items_do_not_wait(room, editor):
    publish(room, *many(25), hurry=False)
    assert shape(editor) == [("prefilter", 24), *[("score", 8)] * 3]
    publish(room, "A notice", name="port", tier="official", hurry=False)
    assert analysis(room, "A notice").judgement.state == "scored"


def test_without_an_answer_an_item_waits_an_hour_and_is_not_called_low(room, editor):
    editor.down = 503
    publish(room, "A berth")
    room.run(minutes=55)
    assert material(room, "A berth").waits_for == "judge"
    room.run(minutes=5)
    found = material(room, "A berth")
    assert found.grouping
    assert (found.analysis.judgement.state, found.analysis.rejected, found.score) == ("not judged", "", 12)
    assert "503" in found.analysis.judgement.why


def test_an_item_that_waited_is_judged_when_the_model_is_back(room, editor):
    editor.down = 503
    publish(room, "A berth")
    editor.down = None
    room.run(minutes=5)
    assert analysis(room, "A berth").judgement.state == "scored"


def test_with_the_provider_down_all_day_the_edition_is_on_time(room, editor):
    editor.down = 500
    publish(room, "A berth opens on the east quay")
    for _ in range(22):
        room.run(hurry=False, hours=1)
    room.run(hurry=False, minutes=40)
    publish(room, "Pilots end their long strike", name="late", text="They are back at work.", hurry=False)
    room.run(hurry=False, minutes=5)
    assert material(room, "Pilots end their long strike").grouping  # a quarter of an hour before
    room.run(hurry=False, minutes=15)
    titles = {entry["title"] for entry in room.daily("2027-01-05")["entries"]}
    assert titles == {"A berth opens on the east quay", "Pilots end their long strike"}
    assert room.home.rows(Incident, "news").get("service:editor").open


def test_an_edition_that_is_due_waits_for_no_model(room, editor):
    editor.down = 500
    room.now += timedelta(hours=23, minutes=3)
    publish(room, "A berth opens on the east quay", at=room.now - timedelta(hours=2))
    assert len(room.daily("2027-01-05")["entries"]) == 1


def test_a_short_budget_goes_to_what_the_rules_rank_highest(room, editor):
    room.configure(budget={"calls_per_day": 4}, triggers=[{"category": "a", "weight": 40, "keys": "strike"}])
    publish(room, *many(100), "A strike at the harbour begins")
    assert len(editor.calls) == 4
    assert analysis(room, "A strike at the harbour begins").judgement.state == "scored"


def test_unjudged_items_rank_among_judged_ones_by_percentile(room, editor):
    room.configure(
        triggers=[
            {"category": "a", "weight": 12, "keys": "harbour"},
            {"category": "b", "weight": 9, "keys": "strike"},
        ]
    )
    editor.scores = {title: (20 + number, 20 + number) for number, title in enumerate(many(40))}
    publish(room, *many(40))
    room.configure(paused="models")
    publish(room, "A strike at the harbour begins", "Nothing much happened today", name="other")
    high, low = (
        analysis(room, "A strike at the harbour begins"),
        analysis(room, "Nothing much happened today"),
    )
    assert low.score < 25 and 50 < high.score < 65
    assert (high.judgement.why, high.rejected, low.rejected) == ("Models are paused.", "", "")


class Killed(BaseException):
    pass


def test_killed_at_any_write_no_saved_reply_is_bought_again(room, editor, monkeypatch):
    editor.usual, table = 90, room.home.table
    put, wake = table.put, {"Records": [{"body": json.dumps({"niche": "news", "hurry": True})}]}
    publish(room, "A pattern")
    pattern, repeats = material(room, "A pattern"), []
    for survives in range(100):
        title, writes = f"Report {survives}", iter(range(survives))

        def dying(rows, writes=writes):
            if next(writes, None) is None:
                raise Killed
            return put(rows)

        fresh = pattern.but(id=digest(title), title=title, version=0, waits_for="analyze", analysis=None)
        room.home.rows(Material, "news").put(fresh)
        editor.calls.clear()
        with monkeypatch.context() as patch:
            patch.setattr(table, "put", dying)
            try:
                handle(wake, room.home)
                break
            except Killed:
                pass
        handle(wake, room.home)
        receipts = receipts_for(room.home, "news", fresh.id)
        assert analysis(room, title).selected and analysis(room, title).by_model
        assert sum(each.state == "answered" for each in receipts) == 4
        assert len(editor.calls) == len(receipts) <= 5
        repeats.append(len(editor.calls) - 4)
    assert sum(repeats) == 4  # only the kill between each reply and its saving


def test_an_item_that_kills_the_function_holds_up_no_other(room, editor, monkeypatch):
    def deadly(home, niche, dossiers):
        if any(each.material.title == "Poison" for each in dossiers):
            raise Killed
        take_through(home, niche, dossiers)

    monkeypatch.setattr("nichewire_analyze.judging.take_through", deadly)
    with pytest.raises(Killed):
        publish(room, "Poison", *many(20))
    for _ in range(3):
        with pytest.raises(Killed):
            room.run(minutes=5)
    assert {analysis(room, title).judgement.state for title in many(20)} == {"scored"}
    room.run(minutes=5)
    poison = material(room, "Poison")
    assert (poison.state, poison.analysis.judgement.state) == ("grouped", "not judged")
    assert "was killed" in poison.analysis.judgement.why


def test_calls_their_cost_and_each_item_are_measured_once(room, editor, caplog):
    room.configure(models={"editor": editor.model(input_price=1000)})
    with caplog.at_level("INFO", "nichewire"):
        publish(room, *many(3))
    totals = Counter()
    for record in caplog.records:
        totals[getattr(record, "metric", "")] += getattr(record, "value", 0)
    assert (totals["Analyzed"], totals["PaidCalls"]) == (3, 2)
    assert totals["Spend"] == pytest.approx(sum(call.characters // 4 for call in editor.calls) / 1000)


def test_rows_that_lead_to_receipts_go_when_those_do(room, editor):
    publish(room, "A berth")
    shelves = {"news#claim", "news#original"}
    room.run(days=179)
    assert shelves <= {row.partition for row in room.home.table.scan()}
    room.run(days=2)
    assert not shelves & {row.partition for row in room.home.table.scan()}


def test_check_asks_for_a_focus_and_finds_what_would_be_ignored(room, editor):
    room.configure(focus="", budget={"money_per_day": 1})
    room.write("niches/news/prompts/scoring.md", "Be strict.")
    room.source("first", profile="study")
    ran = room.command("check")
    assert ran.code == 1
    assert all(word in ran.out for word in ("focus:", '"study"', "input_price", "score.md"))
