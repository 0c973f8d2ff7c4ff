"""The entry point of deliver. Each message names one channel, so a dead one holds up no other."""

from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.home import Home
from nichewire_compose.delivery.sending import send_waiting


def handle(event: LambdaEvent, home: Home) -> None:
    for wake, niche in woken(event, home):
        if channel := niche.channel(wake.channel):
            send_waiting(home, niche, channel)


handler = lambda_entry(handle)
