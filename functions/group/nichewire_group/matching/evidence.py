"""What speaks for and against putting a report, or a whole event, into an event."""

from dataclasses import dataclass
from math import log, log1p
from typing import NamedTuple

from nichewire_group.matching import headlines
from nichewire_group.matching.index import Likeness
from nichewire_group.matching.memory import MEMORY_HOURS, Cluster, Memory
from nichewire_group.matching.reports import Report, shared_text

NEAREST_REPORTS = 24
NEAREST_EVENTS = 4
LEAST_VOTES = 0.3  # of the best candidate's, in the search and again in likeness
LEAST_LIKENESS = 0.12
WORTH_ALIGNING = 0.3  # the cosine from which two leads are compared word for word
USUAL_GAP = 24  # hours, assumed where a date is not known
# Beyond three reports an event the niche is simply busy. Unbounded, joins would argue for more joins.
BUSIEST = log(3)


class JoinEvidence(NamedTuple):
    """A field's name is its name in the weights file."""

    title: float
    words: float
    pieces: float
    covered: float
    covers: float
    nearest_title: float
    nearest_words: float
    nearest_pieces: float
    nearest_covered: float
    nearest_covers: float
    size: float
    alone: bool
    cohesion: float
    since_last: float
    since_first: float
    both_have_leads: bool
    one_has_a_lead: bool
    best_rival: float
    third_rival: float
    other_numbers: bool
    other_names: bool
    same_outlet: bool
    shared_words: float
    shared_rare_words: float
    one_phrase: bool
    busy: float  # reports an event, in the whole niche
    young: float  # near 1 while too little has been seen to know which words are common


class MergeEvidence(NamedTuple):
    title: float
    words: float
    pieces: float
    least_covered: float
    most_covered: float
    smaller_size: float
    smaller_alone: bool
    larger_size: float
    smaller_cohesion: float
    larger_cohesion: float
    first_chance: float  # that the report which links them belongs to the one
    second_chance: float  # and to the other
    apart_in_time: float
    both_have_leads: bool


@dataclass(slots=True)
class Candidate:
    event: Cluster
    nearest: Report  # its member that is most like the report
    evidence: JoinEvidence
    copied: float  # how much of the lead is that member's
    objection: str = ""  # why no likeness may join them, or empty
    chance: float = 0


def candidates(memory: Memory, report: Report) -> list[Candidate]:
    near = _nearest(memory, report)
    if not near:
        return []
    events = [memory.events[each.event] for each in near]
    members = [each for each, event in zip(near, events, strict=True) if len(event.reports) > 1]
    compared = memory.index.compare(
        report.vector, [event.profile.centroid for event in events] + [each.vector for each in members]
    )
    by_member = dict(zip(members, compared[len(events) :], strict=True))
    scores = [each.words + each.pieces for each in compared[: len(events)]]
    found, least = [], max(LEAST_LIKENESS, LEAST_VOTES * max(scores))
    for place, (event, nearest) in enumerate(zip(events, near, strict=True)):
        if scores[place] >= least:
            whole, closest = compared[place], by_member.get(nearest, compared[place])
            rivals = sorted([*scores[:place], *scores[place + 1 :], 0, 0, 0], reverse=True)
            evidence = _for_joining(memory, report, nearest, whole, closest, rivals)
            copied = shared_text(report, nearest) if closest.words > WORTH_ALIGNING else 0
            found.append(Candidate(event, nearest, evidence, copied))
    return found


def _nearest(memory: Memory, report: Report) -> list[Report]:
    """One report from each of the events that are closest."""
    near: dict[str, Report] = {}
    least, hour = 0.0, report.facts.hour
    for number, votes in memory.index.search(report.vector, NEAREST_REPORTS):
        other = memory.reports[number]
        if votes < least or len(near) == NEAREST_EVENTS:
            break
        if other.event not in near and abs(other.facts.hour - hour) <= MEMORY_HOURS:
            near[other.event], least = other, least or votes * LEAST_VOTES
    return list(near.values())


def _for_joining(
    memory: Memory, report: Report, nearest: Report, whole: Likeness, closest: Likeness, rivals: list[float]
) -> JoinEvidence:
    event, ours, theirs = memory.events[nearest.event], report.headline, nearest.headline
    profile, hour, shared, has_lead = (
        event.profile,
        report.facts.hour,
        ours.words & theirs.words,
        len(report.lead) > 0,
    )
    since_last = max(0, hour - profile.last_hour, profile.first_hour - hour)
    since_first = abs(hour - profile.first_hour)
    if not (report.facts.dated and profile.dated):
        since_last, since_first = max(since_last, USUAL_GAP), max(since_first, USUAL_GAP)
    seen = len(memory.reports)
    return JoinEvidence(
        *whole,
        *closest,
        size=log(len(event.reports)),
        alone=len(event.reports) == 1,
        cohesion=profile.cohesion,
        since_last=log1p(since_last / 12),
        since_first=log1p(since_first / 24),
        both_have_leads=has_lead and profile.has_lead,
        one_has_a_lead=has_lead != profile.has_lead,
        best_rival=rivals[0],
        third_rival=rivals[2],
        other_numbers=headlines.other_numbers(ours, theirs),
        other_names=headlines.other_names(ours, theirs),
        same_outlet=bool(report.facts.participant) and report.outlet in profile.outlets,
        shared_words=log1p(len(shared)),
        shared_rare_words=log1p(sum([memory.index.titles_with(word) <= 1 for word in shared])),
        one_phrase=not (has_lead and profile.has_lead) and headlines.one_phrase(ours, theirs),
        busy=min(BUSIEST, log((seen + 50) / (len(memory.events) + 50))),
        young=100 / (100 + seen),
    )


def for_merging(memory: Memory, joined: Candidate, rivals: list[Candidate]) -> list[MergeEvidence]:
    compared = memory.index.compare(
        joined.event.profile.centroid, [rival.event.profile.centroid for rival in rivals]
    )
    found = []
    for rival, likeness in zip(rivals, compared, strict=True):
        smaller, larger = sorted((joined.event, rival.event), key=lambda event: len(event.reports))
        one, other = smaller.profile, larger.profile
        gap = max(abs(one.first_hour - other.first_hour), 0 if one.dated and other.dated else USUAL_GAP)
        found.append(
            MergeEvidence(
                *likeness[:3],
                least_covered=min(likeness.covered, likeness.covers),
                most_covered=max(likeness.covered, likeness.covers),
                smaller_size=log(len(smaller.reports)),
                smaller_alone=len(smaller.reports) == 1,
                larger_size=log(len(larger.reports)),
                smaller_cohesion=one.cohesion,
                larger_cohesion=other.cohesion,
                first_chance=joined.chance,
                second_chance=rival.chance,
                apart_in_time=log1p(gap / 24),
                both_have_leads=one.has_lead and other.has_lead,
            )
        )
    return found
