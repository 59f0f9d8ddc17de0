"""Looks at no more than ten letters."""

from itertools import combinations

input()
print(sum(a == b for a, b in combinations(input()[:10], 2)))
