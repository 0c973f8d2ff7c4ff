"""Sending from the command line, and saying what became of it."""

import time
from collections.abc import Mapping
from dataclasses import replace

from nichewire.config.channels import AnyChannel
from nichewire.config.niche import Niche
from nichewire.errors import Refusal
from nichewire.home import Home, Stage, Wake
from nichewire.records.outbox import Delivery
from nichewire.storage.memory import MemoryQueue
from nichewire.storage.ports import Message
from nichewire_cli.runner import run_woken
from nichewire_cli.target import Target

RECENT = 200
STACK_SECONDS = 90  # that a command waits for a stack's functions


class _OneGroup(MemoryQueue):
    def receive(self) -> list[Message]:
        return [replace(message, group="channels") for message in super().receive()]


def with_channels_at_once(home: Home) -> Home:
    """The local runner takes groups in turn, where AWS runs them side by side. So channels come as one."""
    return replace(home, queues={**home.queues, "deliver": _OneGroup()})


def snapshot(home: Home, niche: str) -> dict[str, Delivery]:
    return {each.id: each for each in home.rows(Delivery, niche).timeline(newest_first=True, limit=RECENT)}


def report_changes(
    target: Target, niche: str, before: Mapping[str, Delivery], after: Mapping[str, Delivery]
) -> None:
    for delivery in reversed(list(after.values())):
        if delivery != before.get(delivery.id) and (delivery.state != "waiting" or delivery.error):
            report(target, niche, delivery)


def report(target: Target, niche: str, delivery: Delivery) -> None:
    outcome = {
        "sent": "was sent.",
        "skipped": f"was not sent: {delivery.reason}.",
        "waiting": f"waits, and is tried again. {delivery.error}"
        if delivery.error
        else "waits for its turn.",
        "failed": f"failed. {delivery.error}",
        "unknown": f"may not have arrived. {delivery.error}",
    }[delivery.state]
    fields = {"delivery": delivery.id, "state": delivery.state, "error": delivery.error or None}
    target.output.say(f"{niche}: {delivery.id} {outcome}", niche=niche, **fields)


def current_niche(target: Target, name: str) -> Niche:
    """Locally, with the edits made since the last run, so that a channel just added can be tried."""
    from nichewire.config.snapshot import Live
    from nichewire.storage.rows import DEPLOYMENT
    from nichewire_collect.configuring import apply_config

    if not target.stack:
        apply_config(target.home)
        live = target.home.rows(Live, DEPLOYMENT).get(name)
        if live and live.problems:
            raise Refusal("\n".join(live.problems))
    return target.niche(name)


def wake_now(target: Target, stage: Stage, *wakes: Wake) -> None:
    """Call it during `target.turn()`. Locally it returns when the work is done."""
    home = target.home if target.stack else with_channels_at_once(target.home)
    home.wake(stage, *wakes)
    if not target.stack and (failures := run_woken(home)):
        raise Refusal("\n".join(failures))


def send_now(target: Target, niche: Niche, deliveries: list[Delivery]) -> bool:
    """Wakes their channels, reports each outcome, and says whether all went well."""
    rows, ids = target.home.rows(Delivery, niche.name), [each.id for each in deliveries]
    wakes = [Wake(niche=niche.name, channel=key) for key in {each.channel for each in deliveries}]
    deadline = time.monotonic() + STACK_SECONDS * bool(target.stack and "deliver" not in niche.paused)
    while True:
        # Again each time, since the outbox's index may not have listed them at the first.
        wake_now(target, "deliver", *wakes)
        found = rows.get_many(ids).values()
        if time.monotonic() >= deadline or all(each.state != "waiting" or each.error for each in found):
            break
        time.sleep(3)
    for delivery in found:
        report(target, niche.name, delivery)
    if "deliver" in niche.paused:
        target.output.say('Delivery is paused. Take "deliver" out of "paused" in the config.')
    return all(each.state == "sent" for each in found)


def chosen_channels(niche: Niche, name: str | None) -> list[AnyChannel]:
    from nichewire_compose.delivery.outbox import find_channel

    if not niche.deliver:
        raise Refusal(f'{niche.name} has no channel. Add one under "deliver" in its niche.yaml.')
    return [find_channel(niche, name)] if name else list(niche.deliver)
