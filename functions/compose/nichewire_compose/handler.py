"""The entry point of compose."""

from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.home import Home
from nichewire_compose.editions.publishing import publish_due
from nichewire_compose.site.building import update_site


def handle(event: LambdaEvent, home: Home) -> None:
    for _, niche in woken(event, home):
        publish_due(home, niche)
        update_site(home, niche)


handler = lambda_entry(handle)
