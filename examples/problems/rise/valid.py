"""Exits with 0 if stdin is an input that the statement allows."""

import sys

(count,), numbers = ([int(word) for word in line.split()] for line in sys.stdin)
assert 1 <= count == len(numbers) <= 1000
assert all(0 <= number <= 1_000_000 for number in numbers)
