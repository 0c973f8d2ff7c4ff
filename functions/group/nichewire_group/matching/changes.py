"""Every change to events goes through here, which keeps stories flat and notes what must be stored.

A story is a first event and its direct developments. A development has none of its own.
"""

from collections.abc import Iterable, Sequence

from nichewire_group.matching.memory import Cluster, Memory
from nichewire_group.matching.reports import Report

LARGEST_EVENT = 5000  # its row must stay well under the table's limit
LONGEST_STORY = 200


class Changes:
    def __init__(self, memory: Memory, apart: Iterable[tuple[str, str]] = ()) -> None:
        """`apart` are pairs of reports that an editor keeps in different events."""
        self.memory = memory
        self.touched: dict[str, None] = {}  # events
        self.added: set[str] = set()  # reports
        self.moved: set[str] = set()  # those too, and any that changed events
        self.merged: dict[str, str] = {}  # an event that is no more, and where its reports went
        self._apart = list(apart)

    def kept_apart(self, reports: Sequence[Report], event: Cluster) -> bool:
        if not self._apart:
            return False
        ours, known = {each.id for each in reports}, self.memory.by_id
        return any(
            one in ours and other in known and known[other].event == event.id
            for pair in self._apart
            for one, other in (pair, pair[::-1])
        )

    def may_take(self, event: Cluster, reports: Sequence[Report]) -> bool:
        full = len(event.reports) + len(reports) > LARGEST_EVENT
        return not (event.roundup or full or self.kept_apart(reports, event))

    def may_merge(self, one: Cluster, other: Cluster) -> bool:
        return one is not other and not other.roundup and self.may_take(one, other.reports)

    def add(self, report: Report, event: str) -> None:
        self.memory.add(report, event)
        self.added.add(report.id)
        self.moved.add(report.id)
        self.touched[event] = None

    def revise(self, report: Report) -> None:
        self.memory.revise(report)
        self.touched[report.event] = None

    def move(self, reports: Sequence[Report], event: str) -> None:
        """Takes some of an event's reports to another, which may be new."""
        self.touched |= dict.fromkeys([event, *(report.event for report in reports)])
        self.moved.update(report.id for report in reports)
        self.merged.pop(event, None)
        self.memory.move(reports, event)

    def merge(self, one: Cluster, other: Cluster) -> Cluster:
        """Returns the event that came first, which stays."""
        stays, goes = sorted((one, other), key=lambda event: event.reports[0].number)
        self.absorb(stays, goes)
        return stays

    def absorb(self, stays: Cluster, goes: Cluster) -> None:
        """`stays` also takes over the other's place in a story."""
        first = stays.story or goes.story
        story = [each for event in (stays, goes) if event.story for each in self._story(event.story)]
        self.move(list(goes.reports), stays.id)
        self.merged[goes.id] = stays.id
        if first:
            self._tell(stays.id if first == goes.id else first, {*story, stays.id} - {goes.id})

    def develop(self, first: Cluster, event: Cluster) -> bool:
        """Says whether `event` could become a development of `first`."""
        if first.develops or event.story or len(first.developments) >= LONGEST_STORY:
            return False
        if not self.may_merge(first, event):
            return False
        first.developments, event.develops = (*first.developments, event.id), first.id
        self.touched |= dict.fromkeys((first.id, event.id))
        return True

    def leave_story(self, event: Cluster) -> None:
        if event.develops:
            first = self.memory.events[event.develops]
            first.developments = tuple(each for each in first.developments if each != event.id)
            event.develops = ""
            self.touched |= dict.fromkeys((first.id, event.id))

    def _story(self, first: str) -> tuple[str, ...]:
        return first, *self.memory.events[first].developments

    def _tell(self, first: str, story: set[str]) -> None:
        events = sorted((self.memory.events[each] for each in story), key=lambda each: each.reports[0].number)
        for event in events:
            event.develops, event.developments = "" if event.id == first else first, ()
            self.touched[event.id] = None
        self.memory.events[first].developments = tuple(each.id for each in events if each.id != first)
