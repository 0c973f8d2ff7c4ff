"""The entry point of analyze."""

from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.home import Home
from nichewire_analyze.analyzing import analyze_waiting


def handle(event: LambdaEvent, home: Home) -> None:
    for wake, niche in woken(event, home):
        if analyze_waiting(home, niche):
            home.wake("group", wake.onward())


handler = lambda_entry(handle)
