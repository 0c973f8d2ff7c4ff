"""The entry point of group."""

from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.home import Home
from nichewire_group.grouping import group_waiting, refresh_hot_list


def handle(event: LambdaEvent, home: Home) -> None:
    for wake, niche in woken(event, home):
        moved = group_waiting(home, niche)
        if refresh_hot_list(home, niche, changed=moved > 0):
            home.wake("compose", wake.onward())


handler = lambda_entry(handle)
