"""A small Tetrasticks bot: solves the board on its first turn, then plays that plan.

Try it with:  stickler fuzz tetrasticks --bot 'python3 examples/tetrasticks/bot.py'

The board is an exact-cover problem. A move takes some items: its piece, its four edges, and
each vertex that it runs straight through. No item is taken twice, which rules out overlaps and
crossings, and every piece and edge must be taken.
"""

from __future__ import annotations

import itertools
import sys

SHAPES = {
    "F": "h00 v00 h10 v10", "H": "v00 h10 v10 v11", "I": "v00 v10 v20 v30", "J": "v01 v10 v11 h20",
    "L": "v00 v10 v20 h30", "N": "v00 h10 v11 v21", "O": "h00 v00 v01 h10", "P": "h00 v01 h10 v10",
    "R": "h00 v01 h11 v11", "T": "h00 h01 v01 v11", "U": "v00 v02 h10 h11", "V": "v02 v12 h20 h21",
    "W": "h01 v01 h10 v10", "X": "v01 h10 h11 v11", "Y": "v00 h10 v10 v20", "Z": "h00 v01 v11 h21",
}  # fmt: skip

# With coordinates doubled, a vertex is at (even, even) and an edge is known by its middle.
EDGES = {(y, x) for y in range(11) for x in range(11) if (y + x) % 2}


def items(move: str) -> frozenset[object] | None:
    """The items that a move takes, or None if it leaves the board."""
    piece, *numbers = move.split()
    flip, turns, row, column = map(int, numbers)
    edges = [
        (2 * int(y) + (kind == "v"), 2 * int(x) + (kind == "h"))
        for kind, y, x in map(tuple, SHAPES[piece].split())
    ]
    if flip:
        edges = [(y, -x) for y, x in edges]
    for _ in range(turns):
        edges = [(x, -y) for y, x in edges]
    top = min(y for y, _ in edges) // 2 * 2
    left = min(x for _, x in edges) // 2 * 2
    edges = [(y - top + 2 * row, x - left + 2 * column) for y, x in edges]
    if not EDGES.issuperset(edges):
        return None
    straight = [(y, x + 1) for y, x in edges if x % 2 and (y, x + 2) in edges]
    straight += [(y + 1, x) for y, x in edges if y % 2 and (y + 2, x) in edges]
    return frozenset([piece, *edges, *straight])


def solve(remaining: list[str], placed: list[str]) -> list[str] | None:
    """Moves that finish the board, or None if there are none."""
    taken = {item for move in placed for item in items(move) or ()}
    spelling: dict[frozenset[object], str] = {}
    for words in itertools.product(remaining, "01", "0123", "012345", "012345"):
        move = " ".join(words)
        option = items(move)
        if option and taken.isdisjoint(option):
            spelling.setdefault(option, move)
    options = list(spelling)

    # Sets of options are integers, with a bit for each.
    takers: dict[object, int] = {}
    for index, option in enumerate(options):
        for item in option:
            takers[item] = takers.get(item, 0) | 1 << index

    def search(live: int, needed: list[object]) -> list[str] | None:
        if not needed:
            return []
        choices = min((takers.get(item, 0) & live for item in needed), key=int.bit_count)
        while choices:
            index = choices.bit_length() - 1
            choices ^= 1 << index
            chosen, left = options[index], live
            for item in chosen:
                left &= ~takers[item]
            rest = search(left, [item for item in needed if item not in chosen])
            if rest is not None:
                return [spelling[chosen], *rest]
        return None

    return search((1 << len(options)) - 1, [*remaining, *sorted(EDGES - taken)])


def main() -> None:
    plan: list[str] | None = None
    while sys.stdin.readline():
        remaining = input().split()
        placed = [input() for _ in range(int(input()))]
        plan = plan or solve(remaining, placed)
        if not plan:
            sys.exit("this board cannot be finished")
        # Without the flush the line would wait in a buffer, and the turn would time out.
        print(plan.pop(), flush=True)


if __name__ == "__main__":
    main()
