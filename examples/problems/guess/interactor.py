"""Answers guesses on stdin. Exits with 0 after the right one, and else with 1 and the reason."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    line = sys.stdin.buffer.readline(100).strip()
    if not line.isdigit():
        sys.exit(f"expected a guess, not {line!r}")
    guess = int(line)
    print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit(f"ten guesses did not find {secret}")
