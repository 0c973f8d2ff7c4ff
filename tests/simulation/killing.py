"""Kills the real `nichewire run` at seeded moments, and runs it again."""

import random
import subprocess
import sys
import time
from datetime import timedelta

from nichewire.clock import stamp
from nichewire.local import local_home
from nichewire.records.edition import Listing
from nichewire.records.material import Material
from tests.fakes.web import Web
from tests.simulation.faults import CONFIG, NICHE, START
from tests.simulation.world import World


def killed_runs(folder, *, days, kills_a_day, seed=1):
    """Returns how many runs were killed, the links lost, the editions, and the webhook's keys."""
    moments, killed = random.Random(seed), 0
    with Web() as web:
        world, home = World(web, START, days=days, per_day=200, sources=100), local_home(folder)
        home.bucket.put(
            CONFIG, world.config(NICHE, deliver=[{"kind": "webhook", "url": web.serve("/hook", "{}")}])
        )
        seconds = 3.0
        for step in range(4 * days + 1):
            world.now = START + step * timedelta(hours=6)
            command = [
                sys.executable,
                "-m",
                "nichewire_cli",
                "--home",
                folder,
                "run",
                "--now",
                stamp(world.now),
            ]
            for _ in range(kills_a_day // 4):
                with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                    time.sleep(moments.uniform(0.2, 1) * seconds)
                    killed += process.poll() is None
                    process.kill()
            started = time.monotonic()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            seconds = time.monotonic() - started
        arrived = {each.url for each in home.rows(Material, NICHE).range() if each.grouping}
        editions = [listing.id for listing in home.rows(Listing, NICHE).range()]
        keys = {each.headers["idempotency-key"] for each in web.asked if each.path == "/hook"}
        return killed, world.links(NICHE, before=world.now) - arrived, editions, keys
