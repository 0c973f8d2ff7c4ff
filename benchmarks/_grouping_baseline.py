"""ContentCombine's rule, without its entity list: titles linked by TF-IDF cosine, then connected components.

It sees a whole stream at once, so it knows every word's frequency from the start.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.49)  # the last is its own: 0.40 over a weight of 0.82


def links(titles: list[str]) -> list[tuple[float, int, int]]:
    """Each pair of titles that passes the lowest threshold, with its cosine over words and word pairs."""
    words = [re.findall(r"\w\w+", re.sub(r"[^\w\s]", "", title.lower())) for title in titles]
    counts = [Counter([*each, *pairwise(each)]) for each in words]
    used = Counter(term for each in counts for term in each)
    vectors, postings = [], defaultdict(list)
    for place, each in enumerate(counts):
        weights = np.array(
            [n * (1 + np.log((1 + len(titles)) / (1 + used[term]))) for term, n in each.items()]
        )
        vectors.append(dict(zip(each, weights / (np.linalg.norm(weights) or 1), strict=True)))
        for term, weight in vectors[-1].items():
            postings[term].append((place, weight))
    columns = {
        term: tuple(map(np.array, zip(*found, strict=True))) for term, found in postings.items() if found[1:]
    }
    found = []
    for place, vector in enumerate(vectors):
        cosines = np.zeros(len(titles))
        for term in vector.keys() & columns.keys():
            others, weights = columns[term]
            cosines[others] += vector[term] * weights
        found += [
            (cosines[other], place, other)
            for other in (cosines[:place] > THRESHOLDS[0]).nonzero()[0].tolist()
        ]
    return found


def components(count: int, found: list[tuple[float, int, int]], threshold: float) -> list[int]:
    parents = list(range(count))

    def root(place: int) -> int:
        while parents[place] != place:
            parents[place] = parents[parents[place]]
            place = parents[place]
        return place

    for cosine, one, other in found:
        if cosine > threshold:
            parents[root(one)] = root(other)
    return [root(place) for place in range(count)]
