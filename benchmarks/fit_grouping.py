"""Fits grouping's weights on labelled streams, and writes the file that ships.

A rule's mistakes change the events that it is later shown. So each round groups the streams with the last
round's weights, and fits on the evidence that came up. Every stream counts alike, and is also seen thinned
out and without its texts, so that the rule cannot get by on telling streams apart.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import _harness
import numpy as np
from _streams import labelled_streams, small_niches

from nichewire_cli.evaluating.files import Item
from nichewire_cli.evaluating.replaying import group_stream, report_id
from nichewire_group import matching
from nichewire_group.matching.batches import Method
from nichewire_group.matching.evidence import JoinEvidence, MergeEvidence
from nichewire_group.matching.weights import Rule, Weights

SHIPPED = Path(matching.__file__).with_name("weights.json")
ROUNDS = 3
HIDDEN_UNITS = {JoinEvidence: 8, MergeEvidence: 0}
DECAY = 1e-3
STEPS, MINIBATCH, RATE = 1500, 256, 0.02
NICHE_ORDERS, NICHE_SHARE = 4, 3
FEW_EXAMPLES = 200  # a stream that gives fewer counts for less

# Evidence, with the share of the pairs across its two sides that have one label.
Examples = list[tuple[tuple[float, ...], float]]


def fit_weights(streams: Iterable[list[Item]]) -> Weights:
    versions = [version for items in streams for version in _versions(items)]
    niches = [items for seed in range(NICHE_ORDERS) for items in small_niches(seed)]
    weights = Weights(join=_plain(JoinEvidence, 0.55), merge=_plain(MergeEvidence, 0.9))
    for _ in range(ROUNDS):
        sets = [(_examples(items, weights), share) for items, share in versions]
        sets.append(([each for items in niches for each in _examples(items, weights)], NICHE_SHARE))
        weights = Weights(join=_fit(JoinEvidence, sets), merge=_fit(MergeEvidence, sets))
    return weights


def _versions(items: list[Item]) -> list[tuple[list[Item], int]]:
    """With how much each counts."""
    chance = random.Random(0)
    kept = min(0.3, 4 * len({item.event for item in items}) / len(items))
    versions = [(items, 2), ([item for item in items if chance.random() < kept], 1)]
    if any(item.text for item in items):
        versions.append(([item.but(text="") for item in items[:1000]], 1))
    return versions


def _plain(kind: type, threshold: float) -> Rule:
    """To start from: a threshold on the sum of two cosines."""
    weights = {name: (12 * (name in ("words", "pieces")),) for name in kind._fields}
    return Rule(weights=weights, biases=(-12 * threshold,), hidden=())


def _examples(items: list[Item], weights: Weights) -> Examples:
    labels = {report_id(place, item): item.event for place, item in enumerate(items)}
    examples = []

    def watch(evidence, ours, theirs):
        counts = Counter(labels[report.id] for report in ours)
        agreeing = sum(counts[labels[report.id]] for report in theirs)
        examples.append((evidence, agreeing / len(ours) / len(theirs)))

    group_stream(items, Method(weights, watch=watch))
    return examples


def _fit(kind: type, sets: Sequence[tuple[Examples, int]]) -> Rule:
    own = [([each for each in examples if isinstance(each[0], kind)], share) for examples, share in sets]
    inputs = np.array([evidence for examples, _ in own for evidence, _ in examples], float)
    truths = np.array([truth for examples, _ in own for _, truth in examples])
    worth = np.array([share / (len(examples) + FEW_EXAMPLES) for examples, share in own for _ in examples])
    worth /= worth.sum()
    mean = worth @ inputs
    spread = np.sqrt(worth @ (inputs - mean) ** 2) + 1e-3
    weights, biases, hidden = _descend((inputs - mean) / spread, truths, worth, HIDDEN_UNITS[kind])
    weights /= spread[:, None]
    return Rule(
        weights=dict(zip(kind._fields, weights.round(4).tolist(), strict=True)),
        biases=(biases - mean @ weights).round(4).tolist(),
        hidden=hidden.round(4).tolist(),
    )


def _descend(inputs: np.ndarray, truths: np.ndarray, worth: np.ndarray, units: int) -> list[np.ndarray]:
    """Adam on the log loss."""
    chance = np.random.default_rng(0)
    fitted = [
        chance.normal(0, 0.2, (inputs.shape[1], 1 + units)),
        np.zeros(1 + units),
        chance.normal(0, 0.2, units),
    ]
    weights, biases, hidden = fitted
    decay = DECAY * np.array([1] + [3] * units)
    means, squares = ([np.zeros_like(each) for each in fitted] for _ in range(2))
    for step, picked in enumerate(chance.choice(len(truths), (STEPS, MINIBATCH), p=worth)):
        sums = inputs[picked] @ weights + biases
        active = np.tanh(sums[:, 1:])
        error = ((1 + np.tanh((sums[:, 0] + active @ hidden) / 2)) / 2 - truths[picked]) / MINIBATCH
        by_sum = np.column_stack([error, np.outer(error, hidden) * (1 - active**2)])
        slopes = (
            inputs[picked].T @ by_sum + decay * weights,
            by_sum.sum(0),
            active.T @ error + decay[1:] * hidden,
        )
        for values, slope, mean, square in zip(fitted, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            values -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return fitted


if __name__ == "__main__":
    options = _harness.parser(__doc__).parse_args()
    fitted = fit_weights(labelled_streams(options.corpus).values()).model_dump_json()
    SHIPPED.write_text(fitted.replace("],", "],\n").replace(":{", ":{\n") + "\n")
    _harness.report({"written": str(SHIPPED)}, as_json=options.json)
