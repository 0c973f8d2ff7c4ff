"""Heat: each independent participant counts once, by its latest report, and halves every day."""

from collections.abc import Iterable
from datetime import datetime

from nichewire.clock import HOUR
from nichewire.records.event import Heat
from nichewire.records.material import Material

HEAT_WINDOW = 48 * HOUR
HALF_LIFE = 24 * HOUR
TREND_SPAN = 6 * HOUR


def measure(event: str, materials: Iterable[Material], now: datetime) -> Heat:
    news = [material for material in materials if not material.backfill]
    (heat, participants), (earlier, _) = _heat(news, now), _heat(news, now - TREND_SPAN)
    change = heat / earlier if earlier else 0
    trend = "new" if not earlier else "up" if change > 1.1 else "down" if change < 0.9 else "flat"
    return Heat.model_validate(
        {"event": event, "heat": round(heat, 1), "participants": participants, "trend": trend}
    )


def _heat(materials: list[Material], now: datetime) -> tuple[float, int]:
    recent = sorted(
        (each for each in materials if now - HEAT_WINDOW <= each.at <= now), key=lambda each: each.at
    )
    latest = {participant: material.at for material in recent for participant in material.participants}
    return 10 * sum(0.5 ** ((now - at) / HALF_LIFE) for at in latest.values()), len(latest)
