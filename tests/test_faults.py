from tests.simulation.faults import POISON, live_through
from tests.simulation.killing import killed_runs


def test_faults_lose_nothing_and_cause_nothing_to_be_bought_or_sent_twice(tmp_path):
    calm, rough = (
        live_through(tmp_path / str(rate), days=1.25, rate=rate, per_day=50, minutes=15) for rate in (0, 4)
    )

    assert rough.faults.total() > 100
    assert (calm.lost, rough.lost, rough.untraced) == (set(), set(), [])
    assert [link.endswith(POISON) for link in rough.parked] == [True]
    assert rough.editions == calm.editions == ["daily/2027-01-04", "daily/2027-01-05"]
    assert (rough.paid_twice(calm), rough.sent_twice) == (0, 0)
    assert len(rough.purchases) > 100


def test_a_home_survives_kill_9(tmp_path):
    _, lost, editions, keys = killed_runs(tmp_path, days=1, kills_a_day=4)

    assert (lost, len(editions), len(keys)) == (set(), 2, 2)
