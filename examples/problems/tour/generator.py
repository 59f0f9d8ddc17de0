"""Prints the towns of the seed that is its argument."""

import random
import sys

draw = random.Random(int(sys.argv[1]))
count = draw.randint(20, 60)
print(count)
for _ in range(count):
    print(draw.randrange(1000), draw.randrange(1000))
