"""Passes the samples, but has a bug for `stickler fuzz` to find."""

from bisect import bisect_right

input()
least: list[int] = []
for number in map(int, input().split()):
    length = bisect_right(least, number)
    least[length : length + 1] = [number]
print(len(least))
