"""Counts the repeated letters instead of their pairs."""

print(int(input()) - len(set(input())))
