"""Lets Stickler judge the 1010 course's modules Board, Block and Game.

    stickler fuzz 1010 --bot 'python3 examples/1010/adapter.py FOLDER'

FOLDER holds the modules. Whatever they print goes to stderr, which the judge
shows beside a failure.
"""

from __future__ import annotations

import importlib
import os
import sys

# Shrinking starts this file hundreds of times, and typing is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any, NoReturn, TextIO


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


def is_whole(value: object) -> bool:
    """13.0 counts, since Python and the course's tests call it equal to 13."""
    return isinstance(value, int) or (isinstance(value, float) and value.is_integer())


def is_position(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(map(is_whole, value))


def refuse(function: str, result: object, expected: str) -> NoReturn:
    sys.exit(f"{function} returned {result!r:.120}, not {expected}")


def reply(score: Any, positions: Any) -> str:
    numbers = [str(int(number)) for position in positions for number in position]
    return " ".join(["none" if score is None else str(int(score)), *numbers])


def highest_reply(result: object) -> str:
    """The course's tests compare with ==, to which a list and a tuple differ."""
    if not isinstance(result, tuple) or len(result) != 2:
        refuse("highest_score", result, "a tuple (score, positions)")
    score, positions = result
    if score is None:
        if positions is not None:
            refuse("highest_score", result, "(None, None), which stands for no solution")
        return reply(None, [])
    if not is_whole(score):
        refuse("highest_score", result, "a whole number as the score")
    if not isinstance(positions, list) or not all(map(is_position, positions)):
        refuse("highest_score", result, "the score with a list of (column, row) tuples")
    return reply(score, positions)


def greedy_reply(score: object, filled: list[object]) -> str:
    if score is not None and not is_whole(score):
        refuse("play_greedy", score, "a whole number or None")
    if not all(map(is_position, filled)):
        refuse("get_all_filled_positions", filled, "(column, row) tuples")
    return reply(score, filled)


def serve(problems: TextIO, replies: TextIO) -> None:
    Board, Block, Game = map(importlib.import_module, ["Board", "Block", "Game"])
    while (task := problems.readline().split()) not in ([], ["end"]):
        size, filled = int(problems.readline()), read_pairs(problems)
        board = Board.make_board(size, set(filled))
        count = int(problems.readline())
        blocks = [Block.make_block(read_pairs(problems)) for _ in range(count)]

        if task == ["greedy"]:
            score = Game.play_greedy(board, blocks)
            line = greedy_reply(score, list(Board.get_all_filled_positions(board)))
        else:
            result = Game.highest_score(board, blocks, int(task[1]))
            line = highest_reply(result)
            if set(Board.get_all_filled_positions(board)) != filled:
                sys.exit("highest_score changed the board; it must leave it as it was")

        sys.stderr.flush()
        print(line, file=replies, flush=True)


def show_exception(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    """Starts the traceback in the modules' own code, past this file's."""
    while frames and frames.tb_next and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: adapter.py FOLDER, which holds Board.py, Block.py and Game.py")
    folder = os.path.realpath(sys.argv[1])
    for name in ["Board.py", "Block.py", "Game.py"]:
        if not os.path.isfile(os.path.join(folder, name)):
            sys.exit(f"there is no {name} in {folder}")
    sys.path.insert(0, folder)
    # Cached bytecode can hide an edit made within a second of the last run.
    sys.dont_write_bytecode = True
    sys.excepthook = show_exception
    serve(*take_streams())


if __name__ == "__main__":
    main()
