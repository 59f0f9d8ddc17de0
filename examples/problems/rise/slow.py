"""Finds the longest rise that ends at each number, from all those before it."""

input()
ending: list[tuple[int, int]] = []
for number in map(int, input().split()):
    longest = max((length for length, last in ending if last < number), default=0)
    ending.append((longest + 1, number))
print(max(ending)[0])
