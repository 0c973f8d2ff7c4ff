from tests.simulation.faults import POISON, calm_and_rough
from tests.simulation.killing import killed_runs

FAULTS = {
    "death before a write",
    "death after a write",
    "death after sending",
    "repeated message",
    "lost message",
    "late message",
    "throttling",
    "partly failed batch",
    "lagging index",
    "source",
    "model",
    "channel",
    "poison item",
    "broken config",
}


def test_faults_lose_nothing_and_cause_nothing_to_be_bought_or_sent_twice(tmp_path):
    calm, rough = calm_and_rough(tmp_path, days=2.25, rate=4, per_day=30, minutes=30)

    assert rough.faults.keys() == FAULTS
    for run in (calm, rough):
        assert (run.lost, run.missing, run.undelivered, run.sent_twice) == (set(), [], [], 0)
    assert [link.endswith(POISON) for link in rough.parked] == [True]
    assert rough.paid_twice(calm) == 0
    assert sum(map(any, rough.purchases.values())) > 100


def test_a_home_survives_kill_9(tmp_path):
    after = killed_runs(tmp_path, days=1, kills_a_day=4)

    assert (after.lost, after.missing, after.undelivered, after.sent_twice) == (set(), [], set(), 0)
