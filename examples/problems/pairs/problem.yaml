# The input is n, and then n letters on one line. Print how many pairs of them are equal.
problem_format_version: 2025-09
type: scoring
name: Pairs
limits:
  time_limit: 5
