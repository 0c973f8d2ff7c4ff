"""A stretch of days on the simulated stack, with a model and two channels, under seeded faults or none."""

import json
import random
import threading
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from nichewire.errors import Refusal
from nichewire.records.edition import Listing
from nichewire.records.material import Material
from nichewire.records.outbox import Delivery
from nichewire.records.receipt import Receipt
from nichewire_analyze import analyzing
from tests.fakes.editor import ScriptedEditor
from tests.fakes.services import Telegram
from tests.fakes.web import Page, Web
from tests.simulation.cloud import Cloud
from tests.simulation.world import World

START = datetime(2027, 1, 4, 12, tzinfo=UTC)
NICHE = "niche0"
CONFIG = f"niches/{NICHE}/niche.yaml"
CALM = timedelta(hours=7)  # at the end, longer than a source's longest back-off
LONGEST_LAG = timedelta(minutes=15)  # DynamoDB's is mostly under a second
POISON = "-20"  # how the link of the item that breaks analyze ends


class Died(BaseException):
    """The function was killed. Nothing catches this, and none of its later requests arrives."""


class Throttled(Exception):
    pass


class FaultyCloud(Cloud):
    def __init__(self, folder, world, seed):
        self.rate, self.faults, self._late, self._dead = 0.0, Counter(), [], False
        self._random, self._drawing, self._indexes = random.Random(seed), threading.Lock(), {}
        super().__init__(folder, world)
        self.meter.around = self._request

    def strikes(self, fault, chance):
        with self._drawing:
            struck = self._random.random() < chance * self.rate
            self.faults[fault] += struck
        return struck

    def pick(self, *options):
        return self._random.choice(options)

    def start_cold(self):
        super().start_cold()
        current = self.home.table.lookup

        def lookup(index, partition, *span):
            keys = current(index, partition, *span)
            known, then = self._indexes.get((index, partition, *span), (keys, self.world.now))
            if known != keys and self.world.now - then <= LONGEST_LAG and self.strikes("lagging index", 0.05):
                return known
            self._indexes[index, partition, *span] = keys, self.world.now
            return keys

        self.home.table.lookup = lookup

    @contextmanager
    def _request(self, is_write):
        self._dead = self._dead or (is_write and self.strikes("death before a write", 0.003))
        if self._dead:
            raise Died
        if self.strikes("throttled, perhaps inside a batch", 0.0007):
            raise Throttled
        yield
        if is_write and self.strikes("death after a write", 0.003):
            self._dead = True
            raise Died

    def post(self, stage, message):
        if self.strikes("lost message", 0.01):
            return
        queue = self._late if self.strikes("late message", 0.01) else self.pending
        queue += [(stage, message)] * (1 + self.strikes("repeated message", 0.01))

    def tick(self):
        self.pending, self._late = self._late, []
        super().tick()

    def invoke(self, function, message):
        try:
            super().invoke(function, message)
        except (Died, Throttled, Refusal) as error:
            if isinstance(error, Refusal) and "Throttled" not in str(error):
                raise
            self._late += [(function, message)] if message else []  # SQS shows it again
        if self._dead:
            self._dead = False
            self.start_cold()


class NumberingEditor(ScriptedEditor):
    """Puts a number in each reply, by which it can be found among the receipts."""

    def __init__(self, web):
        super().__init__(web, usual=70)
        self.replies = []  # what each was about
        prose = {"text": "There was more news of the same kind today.", "names": []}
        self.answers |= dict.fromkeys(("overview", "introduction", "story"), lambda _: prose)
        self.answers["judge"] = lambda _: {"relation": "unrelated"}

    def _serve(self, asked):
        page, body = super()._serve(asked), json.loads(asked.body)
        if page and page.status == 200 and '"usage"' in page.body:
            items = json.loads(body["messages"][-1]["content"]).values()
            with self._lock:
                page.body = json.dumps(json.loads(page.body) | {"id": f"reply-{len(self.replies)}"})
                self.replies.append([(asked.headers["x-task"], json.dumps(item)) for item in items])
        return page


@dataclass
class Outcome:
    faults: Counter
    lost: set  # links that are not stored, or that neither reached an edition nor wait for the next
    parked: set
    editions: list
    untraced: list  # editions with neither a message nor a record of why not
    sent_twice: int
    purchases: dict  # for each question, whether each reply to it was saved

    def paid_twice(self, fault_free):
        """A question may rightly be asked as often as it is without faults, as for a second score."""
        return sum(
            sum(saved[:at]) >= max(1, len(fault_free.purchases.get(question, ())))
            for question, saved in self.purchases.items()
            for at in range(len(saved))
        )


def live_through(folder, *, days, rate, per_day=120, minutes=5, seed=1):
    """`rate` scales the chance of every fault, and `minutes` is the time between ticks."""
    analyze, end = analyzing.analyze, START + timedelta(days=days)

    def poisoned(material, *arguments, **options):
        if rate and material.url.endswith(POISON):
            raise ValueError("poison")
        return analyze(material, *arguments, **options)

    with Web() as web, patch.object(analyzing, "analyze", poisoned):
        world = World(web, START, days=days, per_day=per_day, sources=20)
        cloud, editor, telegram = (
            FaultyCloud(folder, world, seed),
            NumberingEditor(web),
            Telegram(web, lambda: 0),
        )
        telegram.pace = 0
        hooks = web.serve("/hook", "{}")
        deliver = [telegram.channel(), {"kind": "webhook", "url": hooks}]
        config = world.config(NICHE, focus="All of it.", models={"main": editor.model()}, deliver=deliver)
        cloud.plain.bucket.put(".env", f"BOT_TOKEN={telegram.TOKEN}".encode())
        cloud.plain.bucket.put(CONFIG, config)
        world.failing = lambda _: (
            cloud.strikes("source", 0.03) and cloud.pick(Page(status=500), Page("<html>"))
        )
        while world.now <= end:
            cloud.tick()
            world.now += timedelta(minutes=minutes)
            cloud.rate = rate * (world.now < end - CALM)
            _disturb(cloud, editor, telegram, config)
        keys = [each.headers["idempotency-key"] for each in web.asked if each.path == "/hook"]
        bodies = {each.body for each in web.asked if each.path == "/hook"}
        twice = len(telegram.texts) - len(set(telegram.texts)) + max(0, len(set(keys)) - len(bodies))
        return _outcome(cloud, editor, world.links(NICHE, before=end - timedelta(hours=4)), twice)


def _disturb(cloud, editor, telegram, config):
    if cloud.strikes("model", 0.05):
        editor.faults.append(cloud.pick(500, 429, "hang up", "blank", "garbled", "error in 200"))
    if not telegram.faults and cloud.strikes("channel", 0.003):
        telegram.faults.append(cloud.pick("hang up", "lose reply", telegram.error(502, "Bad Gateway")))
    wanted = config[: len(config) // 2] if cloud.strikes("broken config", 0.01) else config
    if cloud.plain.bucket.get(CONFIG).body != wanted:
        cloud.plain.bucket.put(CONFIG, wanted)


def _outcome(cloud, editor, links, sent_twice):
    home = cloud.plain
    materials = list(home.rows(Material, NICHE).range())
    parked = {each.url for each in materials if each.parked}
    arrived = {each.url for each in materials if each.placement or each.waits_for == "compose"}
    editions = [listing.id for listing in home.rows(Listing, NICHE).range() if not listing.quiet]
    ended = Counter(
        about
        for each in home.rows(Delivery, NICHE).range()
        if each.state != "waiting"
        for about in each.about
    )
    saved = " ".join(
        receipt.reply for receipt in home.rows(Receipt, NICHE).range() if receipt.state == "answered"
    )
    purchases = defaultdict(list)
    for number, questions in enumerate(editor.replies):
        for question in questions:
            purchases[question].append(f'"reply-{number}"' in saved)
    untraced = [edition for edition in editions if ended[edition] < 2]
    return Outcome(+cloud.faults, links - arrived - parked, parked, editions, untraced, sent_twice, purchases)
