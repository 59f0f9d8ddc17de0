"""Always goes to the nearest town that it has not seen."""

import math

towns = [tuple(map(int, input().split())) for _ in range(int(input()))]
trip, left = [0], set(range(1, len(towns)))
while left:
    trip.append(min(left, key=lambda town: math.dist(towns[trip[-1]], towns[town])))
    left.remove(trip[-1])
print(*trip)
