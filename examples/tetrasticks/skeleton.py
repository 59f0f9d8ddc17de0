"""A Tetrasticks bot to start from. It reads each turn; the search is yours to write.

Try it with:  stickler fuzz tetrasticks --bot 'python3 skeleton.py' --remaining 1

As it stands it loses, and the report draws why. Make choose() win with one piece left, then
with --remaining 2..3, and at last with --official. The rules are in docs/games/tetrasticks.md.
"""

from __future__ import annotations

import sys
from typing import NamedTuple

# Each piece's four edges at flip 0, rotation 0. "h12" is the edge from the vertex in row 1,
# column 2 to the right, and "v12" the edge from it downwards.
SHAPES = {
    "F": "h00 v00 h10 v10", "H": "v00 h10 v10 v11", "I": "v00 v10 v20 v30", "J": "v01 v10 v11 h20",
    "L": "v00 v10 v20 h30", "N": "v00 h10 v11 v21", "O": "h00 v00 v01 h10", "P": "h00 v01 h10 v10",
    "R": "h00 v01 h11 v11", "T": "h00 h01 v01 v11", "U": "v00 v02 h10 h11", "V": "v02 v12 h20 h21",
    "W": "h01 v01 h10 v10", "X": "v01 h10 h11 v11", "Y": "v00 h10 v10 v20", "Z": "h00 v01 v11 h21",
}  # fmt: skip


class Move(NamedTuple):
    piece: str
    flip: int  # 1 mirrors the piece left to right, before it is turned
    rotations: int  # clockwise, 0 to 3
    row: int  # where the top left of its bounding box goes, 0 to 5
    column: int


def choose(remaining: list[str], placed: list[Move]) -> Move:
    """The next move. Neither list comes in any particular order.

    1. Work out which edges a move covers, and so which of the 60 are still free.
    2. List the moves that stay on the board, cover only free edges, and cross no piece.
    3. Try one, then the rest of the pieces in the same way, and go back where none fits.

    The first turn has 5 seconds and each later one 50 ms, so keep the plan that you find.
    """
    # Debug text goes to stderr: whatever is printed to stdout counts as a move.
    print("to place:", *remaining, "beside", len(placed), "others", file=sys.stderr)
    return Move(remaining[0], flip=0, rotations=0, row=0, column=0)


def read_move() -> Move:
    piece, flip, rotations, row, column = input().split()
    return Move(piece, int(flip), int(rotations), int(row), int(column))


def main() -> None:
    # A turn starts with the number of remaining pieces, which the next line makes plain.
    while sys.stdin.readline():
        remaining = input().split()
        placed = [read_move() for _ in range(int(input()))]
        # Without the flush the line would wait in a buffer, and the turn would time out.
        print(*choose(remaining, placed), flush=True)


if __name__ == "__main__":
    main()
