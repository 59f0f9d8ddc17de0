"""A Tetris bot whose pieces pass through floating cells, unless it is told to be `sound`.

It keeps the board itself, and asks the built-in bot (its first argument) only what to play on it.
"""

import subprocess
import sys

PIECES = [[(0, 0), (1, 0), (0, 1)], [(0, 0), (0, 1), (0, 2)], [(0, 0), (0, 1)], [(0, 0)]]
SOUND = sys.argv[2:] == ["sound"]
oracle = subprocess.Popen(
    [sys.argv[1], "bot", "tetris"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)


def best_piece(rows):
    print(*reversed(rows), sep="\n", file=oracle.stdin, flush=True)
    piece = int(oracle.stdout.readline())
    if piece >= 0:
        print("-1 -1", file=oracle.stdin, flush=True)
    return piece


def dropped(rows, piece, column, turns):
    cells = PIECES[piece]
    for _ in range(turns):
        cells = [(y, -x) for x, y in cells]
    left, bottom = map(min, zip(*cells))
    cells = [(x - left + column, y - bottom) for x, y in cells]
    grid = [list(row) for row in rows + ["----"] * 3]
    free = [h for h in range(5) if all(grid[h + y][x] == "-" for x, y in cells)]
    height = min(h for h in free if not SOUND or all(above in free for above in range(h, 5)))
    for x, y in cells:
        grid[height + y][x] = "*"
    return ["".join(row) for row in grid if "-" in row][:4]


while (board := [input() for _ in range(4)][::-1])[0] != "****":
    while True:
        piece = best_piece(board)
        print(piece, flush=True)
        if piece < 0 or (reply := input()) == "-1 -1":
            break
        board = dropped(board, piece, *map(int, reply.split()))
