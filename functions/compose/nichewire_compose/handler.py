"""The entry point of compose: editions, then the site, then the outbox."""

from collections.abc import Callable
from functools import partial

from nichewire.alerts import clear_alert, raise_alert
from nichewire.config.niche import Niche
from nichewire.entry import LambdaEvent, lambda_entry, woken
from nichewire.errors import Refusal
from nichewire.home import Home
from nichewire.records.outbox import Incident
from nichewire_compose.delivery.planning import plan_alerts, plan_news, take_step, wake_channels
from nichewire_compose.delivery.rewrites.automatic import draft_best
from nichewire_compose.editions.publishing import publish_due
from nichewire_compose.site.building import update_site

JOBS: dict[str, Callable[[Home, Niche], object]] = {
    "publishing editions": publish_due,
    "updating the site": update_site,
    "planning deliveries": partial(take_step, step=plan_news),
    "routing alerts": partial(take_step, step=plan_alerts),
    "waking channels": wake_channels,
    "drafting rewrites": draft_best,
}


def handle(event: LambdaEvent, home: Home) -> None:
    failures = [failure for _, niche in woken(event, home) for failure in _compose(home, niche)]
    if failures:
        raise Refusal(" ".join(failures))


def _compose(home: Home, niche: Niche) -> list[str]:
    """Every job runs whatever became of those before it, so that admins hear of a failure."""
    failures = []
    incidents = home.rows(Incident, niche.name).get_many(JOBS)
    for name, job in JOBS.items():
        try:
            job(home, niche)
        except Exception as error:  # noqa: BLE001 - isolates the job, and tells the admin
            failures.append(f"{name.capitalize()} failed: {home.describe(error)}")
            raise_alert(home, niche.name, name, failures[-1])
        else:
            if name in incidents and incidents[name].open:
                clear_alert(home, niche.name, name, f"{name.capitalize()} works again.")
    return failures


handler = lambda_entry(handle)
