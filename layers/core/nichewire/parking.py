"""A material that keeps failing is parked, so that it holds up nothing.

The fault may have been an outage's and not its own, so it gets a second round by itself, after a rest. If
that fails too, it waits for a person.
"""

from collections.abc import Iterable
from itertools import takewhile

from nichewire.alerts import clear_alert, raise_alert
from nichewire.clock import HOUR
from nichewire.home import Home
from nichewire.records.material import Material, Parking, Step
from nichewire.vitals import Vitals

TOPIC = "parked"
REST = 2 * HOUR  # outlasts most outages, and still makes the day's edition
RELEASED_AT_ONCE = 1000


def park(home: Home, niche: str, material: Material, step: Step, error: str) -> None:
    now = home.now()
    parking = Parking(step=step, error=error, at=now, retry=None if material.was_parked else now + REST)
    raise_alert(home, niche, TOPIC, f"An item kept failing in {step} and was parked: {material.url} {error}")
    home.rows(Material, niche).update(
        material.id, lambda old: old and old.but(parked=parking, was_parked=True)
    )


def release(home: Home, niche: str, keys: Iterable[str]) -> int:
    """Puts materials back where they waited, and returns how many."""
    return len(home.rows(Material, niche).update_many(keys, lambda _, old: old and old.but(parked=None)))


def report_none_parked(home: Home, niche: str) -> None:
    clear_alert(home, niche, TOPIC, "No item is parked any more.")


def tend_parked(home: Home, niche: str, standing: Vitals) -> None:
    """Releases what has rested. The incident lasts until what was released has got through."""
    materials, now = home.rows(Material, niche), home.now()

    def has_rested(material: Material) -> bool:
        return bool(material.parked and material.parked.retry and material.parked.retry <= now)

    if standing.parked:
        if any(map(has_rested, materials.waiting("parked", limit=1))):
            rested = takewhile(has_rested, materials.waiting("parked", RELEASED_AT_ONCE))
            release(home, niche, [each.id for each in rested])
    elif any(incident.id == TOPIC for incident in standing.incidents):
        # The oldest wait first, and those that were parked are among them.
        waiting = (each for backlog in standing.backlogs for each in materials.waiting(backlog.step, 100))
        if not any(each.was_parked for each in waiting):
            report_none_parked(home, niche)
