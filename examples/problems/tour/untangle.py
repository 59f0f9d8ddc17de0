"""Starts from the towns' own order, and reverses any stretch that makes the trip shorter."""

import itertools
import math

towns = [tuple(map(int, input().split())) for _ in range(int(input()))]
trip = list(range(len(towns)))


def gap(one: int, other: int) -> float:
    """The distance between the towns at two places of the trip."""
    return math.dist(towns[trip[one]], towns[trip[other]])


improved = True
while improved:
    improved = False
    for start, end in itertools.combinations(range(len(trip)), 2):
        if (
            gap(start - 1, end - 1) + gap(start, end)
            < gap(start - 1, start) + gap(end - 1, end) - 1e-9
        ):
            trip[start:end] = reversed(trip[start:end])
            improved = True
print(*trip)
