"""Lets Stickler judge the 1010 course's modules Board, Block and Game.

    stickler fuzz 1010 --bot 'python3 examples/1010/adapter.py FOLDER'

FOLDER holds the modules. Whatever they print goes to stderr, which the judge
shows beside a failure.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO


def take_streams() -> tuple[TextIO, TextIO]:
    """Returns the judge's two streams, out of reach of print() and input()."""
    problems, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    # Moving the descriptors also covers os.write(), C code and child processes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return problems, replies


def read_pairs(problems: TextIO) -> set[tuple[int, int]]:
    """Reads a line that holds a count, and then that many pairs of numbers."""
    numbers = [int(word) for word in problems.readline().split()]
    return set(zip(numbers[1::2], numbers[2::2]))


def word(value: object) -> str:
    """Writes 13.0 as 13, since Python and the course's tests call them equal."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "none" if value is None else "".join(str(value).split())


def reply(score: object, positions: Iterable[Iterable[object]] | None) -> str:
    numbers = [number for position in positions or () for number in position]
    return " ".join(word(value) for value in [score, *numbers])


def serve(problems: TextIO, replies: TextIO) -> None:
    Board, Block, Game = map(importlib.import_module, ["Board", "Block", "Game"])
    while (task := problems.readline().split()) not in ([], ["end"]):
        size, filled = int(problems.readline()), read_pairs(problems)
        board = Board.make_board(size, set(filled))
        count = int(problems.readline())
        blocks = [Block.make_block(read_pairs(problems)) for _ in range(count)]

        if task == ["greedy"]:
            score = Game.play_greedy(board, blocks)
            line = reply(score, Board.get_all_filled_positions(board))
        else:
            result = Game.highest_score(board, blocks, int(task[1]))
            if not isinstance(result, (tuple, list)) or len(result) != 2:
                sys.exit(f"highest_score returned {result!r}, not (score, positions)")
            if set(Board.get_all_filled_positions(board)) != filled:
                sys.exit("highest_score changed the board; it must leave it as it was")
            line = reply(*result)

        sys.stderr.flush()
        print(line, file=replies, flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: adapter.py FOLDER, which holds Board.py, Block.py and Game.py")
    folder = Path(sys.argv[1]).resolve()
    for name in ["Board.py", "Block.py", "Game.py"]:
        if not (folder / name).is_file():
            sys.exit(f"there is no {name} in {folder}")
    sys.path.insert(0, str(folder))
    # Cached bytecode can hide an edit made within a second of the last run.
    sys.dont_write_bytecode = True
    serve(*take_streams())


if __name__ == "__main__":
    main()
