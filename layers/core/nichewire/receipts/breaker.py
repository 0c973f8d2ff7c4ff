"""Five failures in a row rest a provider for five minutes. After that, one more failure rests it again."""

from nichewire.alerts import clear_alert, raise_alert
from nichewire.clock import MINUTE, stamp
from nichewire.home import Home
from nichewire.receipts.orders import NotNow, Order
from nichewire.records.receipt import Breaker
from nichewire.storage.rows import DEPLOYMENT

FAILURES = 5
REST = 5 * MINUTE


def refuse_if_resting(home: Home, order: Order) -> None:
    breaker = home.rows(Breaker, DEPLOYMENT).get(order.provider)
    if breaker and breaker.rests_until and home.now() < breaker.rests_until:
        until = stamp(breaker.rests_until)
        raise NotNow(f"{order.service} kept failing, and rests until {until}. {breaker.error}")


def count_success(home: Home, niche: str, order: Order) -> None:
    home.rows(Breaker, DEPLOYMENT).update(order.provider, lambda old: old and Breaker(id=old.id))
    clear_alert(home, niche, f"service:{order.service}", f"{order.service} answers again.")


def count_failure(home: Home, niche: str, order: Order, error: str) -> None:
    def counted(old: Breaker | None) -> Breaker:
        failures = (old.failures if old else 0) + 1
        until = home.now() + REST if failures >= FAILURES else None
        return Breaker(id=order.provider, failures=failures, rests_until=until, error=error)

    breaker = home.rows(Breaker, DEPLOYMENT).update(order.provider, counted)
    if breaker and breaker.rests_until:
        text = f"{order.service} has failed {breaker.failures} times in a row. {error}"
        raise_alert(home, niche, f"service:{order.service}", text)
