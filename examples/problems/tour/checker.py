"""Prints the score of a round trip and draws it, or exits with 1 and the reason."""

import math
import sys
from pathlib import Path

count, *numbers = map(int, Path(sys.argv[1]).read_text().split())
towns = list(zip(numbers[::2], numbers[1::2], strict=True))
words = Path(sys.argv[2]).read_bytes().split()
if sorted(words) != sorted(b"%d" % town for town in range(count)):
    sys.exit(f"expected each number from 0 to {count - 1} once")
trip = [towns[int(word)] for word in words]
print("Score =", round(sum(math.dist(trip[i - 1], trip[i]) for i in range(count))))

points = " ".join(f"{x},{y}" for x, y in trip)
Path("out.svg").write_text(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">'
    f'<polygon points="{points}" fill="none" stroke="black" stroke-width="3"/></svg>'
)
