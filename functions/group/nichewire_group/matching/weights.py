"""The fitted part of grouping: evidence in, a chance out. benchmarks/fit_grouping.py writes the file."""

from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain
from math import tanh

import numpy as np
from numpy.typing import NDArray

from nichewire.records.base import Record


class Rule(Record):
    """A logistic rule with a few hidden units, through which one piece of evidence can qualify another."""

    # By the evidence's name, in its order: its direct weight, then its weight in each hidden unit.
    weights: dict[str, tuple[float, ...]]
    biases: tuple[float, ...]
    hidden: tuple[float, ...]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.float64], ...]:
        return np.array(list(self.weights.values())), np.array(self.biases), np.array(self.hidden)

    def chances(self, evidence: Sequence[tuple[float, ...]]) -> list[float]:
        weights, biases, hidden = self._arrays
        sums = np.fromiter(chain(*evidence), np.float64).reshape(len(evidence), -1) @ weights + biases
        odds = sums[:, 0] + np.tanh(sums[:, 1:]) @ hidden
        return [(1 + tanh(each / 2)) / 2 for each in odds.tolist()]


class Weights(Record):
    join: Rule
    merge: Rule


@cache
def shipped_weights() -> Weights:
    return Weights.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())
