"""Keeps the least last number of a rising subsequence of each length."""

from bisect import bisect_left

input()
least: list[int] = []
for number in map(int, input().split()):
    length = bisect_left(least, number)
    least[length : length + 1] = [number]
print(len(least))
