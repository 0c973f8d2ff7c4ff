"""The entry point of analyze."""

from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.home import Home
from nichewire.metrics import Metric, measure
from nichewire_analyze.analyzing import analyze_waiting
from nichewire_analyze.judging import judge_waiting


def handle(event: LambdaEvent, home: Home) -> None:
    for wake, niche in woken(event, home):
        if moved := analyze_waiting(home, niche) + judge_waiting(home, niche, hurry=wake.hurry):
            measure(Metric.ANALYZED, moved, niche.name)
            home.wake("group", wake.onward())


handler = lambda_entry(handle)
