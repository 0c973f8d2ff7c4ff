"""Online centroids: a report joins the nearest recent event, if that is near enough, or starts its own."""

import re
from collections import Counter, defaultdict
from datetime import datetime

import numpy as np

from nichewire.clock import HOUR
from nichewire.text.keys import UNSPACED, fold

WINDOW = 96 * HOUR
THRESHOLD = 0.3
WORD = re.compile(rf"[^\W_{UNSPACED}]+")
PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")


def terms(title: str, lead: str) -> Counter[str]:
    """Words cut to five letters, and pairs of Chinese characters. The title counts three times."""

    def of(text: str) -> list[str]:
        return [word[:5] for word in WORD.findall(text)] + PAIR.findall(text)

    return Counter(of(fold(title)) * 3 + of(fold(lead[:300])))


class Centroids:
    def __init__(self) -> None:
        self._documents = 0
        self._frequency: Counter[str] = Counter()
        self._sums: dict[str, Counter[str]] = defaultdict(Counter)
        self._latest: dict[str, datetime] = {}
        self._postings: dict[str, dict[str, None]] = defaultdict(dict)

    def nearest(self, counts: Counter[str], at: datetime) -> tuple[str, float]:
        rare = sorted(counts, key=self._frequency.__getitem__)
        shared = Counter(event for term in rare for event in list(self._postings[term])[-30:])
        near = [event for event, _ in shared.most_common(10) if abs(at - self._latest[event]) <= WINDOW]
        scored = [(event, self._cosine(counts, self._sums[event])) for event in near]
        return max(scored, key=lambda pair: pair[1], default=("", 0.0))

    def add(self, event: str, counts: Counter[str], at: datetime) -> None:
        self._documents += 1
        self._frequency.update(counts.keys())
        self._sums[event].update(counts)
        self._latest[event] = max(at, self._latest.get(event, at))
        for term in counts:
            self._postings[term][event] = None

    def _cosine(self, one: Counter[str], other: Counter[str]) -> float:
        union = [*one, *(other.keys() - one.keys())]
        rarity = np.log((self._documents + 20) / (np.array([self._frequency[term] for term in union]) + 1))
        left, right = (np.array([side[term] for term in union]) * rarity for side in (one, other))
        return float(left @ right / (np.linalg.norm(left) * np.linalg.norm(right) or 1))
