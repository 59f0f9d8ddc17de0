"""Exits with 0 for a right output, and with 1 and the reason for a wrong one."""

import sys
from pathlib import Path

number = int(Path(sys.argv[1]).read_text())
words = Path(sys.argv[2]).read_bytes().split()
if len(words) != 2 or not all(word.isdigit() and len(word) < 10 for word in words):
    sys.exit("expected two numbers below 10^9")
first, second = map(int, words)
if min(first, second) < 2 or first * second != number:
    sys.exit(f"{first} and {second} are no proper factors of {number}")
