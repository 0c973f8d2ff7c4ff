"""An event as readers see it: shown by its best report, with every source linked."""

import math
from collections.abc import Iterable
from datetime import datetime

from nichewire.records.decision import Rulings, Wording
from nichewire.records.edition import Entry, Link
from nichewire.records.material import Material
from nichewire.storage.events import Reported

POINTS_PER_DOUBLING = 5
OFFICIAL_POINTS = 5
FULL_TEXT = 500  # characters; less is a teaser


def reports(materials: Iterable[Material], standing: Rulings) -> list[Material]:
    """Those that may be shown, best first: official, then full text, score, earliest."""
    shown = [
        each
        for each in materials
        if each.analysis and not (each.analysis.filtered or each.origin.signal or each.id in standing.dropped)
    ]
    return sorted(shown, key=_merit)


def _merit(report: Material) -> tuple[bool, bool, float, datetime, str]:
    return (
        report.origin.tier != "official",
        report.text_length < FULL_TEXT,
        -report.score,
        report.at,
        report.id,
    )


def entry_for(reported: Reported, standing: Rulings) -> Entry | None:
    """None when the event has no report that may be shown."""
    shown = reports(reported.materials, standing)
    analyses = [each.analysis for each in shown if each.analysis]
    if not shown:
        return None
    best, analysis = shown[0], analyses[0]
    edit = standing.edits.get(best.id, Wording())
    signals = [each for each in reported.materials if each.origin.signal and each.id not in standing.dropped]
    participants = len(frozenset().union(*(each.participants for each in shown + signals)))
    importance = max(each.score for each in shown) + POINTS_PER_DOUBLING * math.log2(1 + participants)
    summarised = next((each for each in analyses if each.summary), analysis)
    return Entry(
        event=reported.event.id,
        story=reported.event.story,
        material=best.id,
        title=edit.headline or analysis.headline or best.title,
        url=best.url,
        summary=edit.summary or summarised.summary,
        why_it_matters=summarised.why_it_matters,
        by_model=analysis.by_model or summarised.by_model,
        language="" if analysis.headline else best.language,
        category=edit.category or next((each.category for each in analyses if each.category), ""),
        entities=analysis.entities,
        at=best.at,
        sources=tuple(link for report in shown for link in _links(report)),
        participants=participants,
        importance=round(importance + OFFICIAL_POINTS * (best.origin.tier == "official"), 1),
    )


def _links(report: Material) -> list[Link]:
    return [
        Link(
            material=report.id,
            name=seen.name,
            url=report.url,
            title=report.title,
            official=seen.tier == "official",
        )
        for seen in report.sightings
        if not seen.signal
    ]
