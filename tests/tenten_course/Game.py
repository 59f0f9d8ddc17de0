"""A stand-in for the course's module: a plain recursion, as a student writes it."""

import Board


def game_move(board, block, position):
    lines = Board.drop_at(board, block, position)
    return len(block) + 5 * lines * (lines + 1)


def highest_score(board, blocks, start=0):
    if start >= len(blocks):
        return 0, []
    best, best_positions = None, None
    positions = Board.get_droppable_positions(board, blocks[start])
    for position in sorted(positions):
        after = Board.copy_board(board)
        points = game_move(after, blocks[start], position)
        rest, rest_positions = highest_score(after, blocks, start + 1)
        if rest is not None and (best is None or points + rest > best):
            best, best_positions = points + rest, [position, *rest_positions]
    return best, best_positions


def play_greedy(board, blocks):
    total = 0
    for first in range(0, len(blocks), 3):
        group = blocks[first : first + 3]
        score, positions = highest_score(board, group)
        if score is None:
            return None
        for block, position in zip(group, positions):
            total += game_move(board, block, position)
    return total
