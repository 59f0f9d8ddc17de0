"""Prints a random input for the seed that is its argument."""

import random
import sys

random.seed(sys.argv[1])
numbers = [random.randint(0, 300) for _ in range(random.randint(1, 400))]
print(len(numbers))
print(*numbers)
