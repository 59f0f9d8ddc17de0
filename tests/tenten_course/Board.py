"""A stand-in for the course's module: a board is a size and a set of cells."""


def make_board(size, cells):
    return {"size": size, "filled": cells}


def copy_board(board):
    return make_board(board["size"], set(board["filled"]))


def get_all_filled_positions(board):
    return set(board["filled"])


def is_free(board, cell):
    return all(1 <= n <= board["size"] for n in cell) and cell not in board["filled"]


def cells_at(block, position):
    return {(position[0] + right, position[1] + up) for right, up in block}


def get_droppable_positions(board, block):
    right, up = min(block)
    lines = range(1, board["size"] + 1)
    anchors = [(column - right, row - up) for column in lines for row in lines]
    return [a for a in anchors if all(is_free(board, c) for c in cells_at(block, a))]


def full_lines(board, axis):
    lines = range(1, board["size"] + 1)
    cells = [{cell for cell in board["filled"] if cell[axis] == n} for n in lines]
    return [line for line in cells if len(line) == board["size"]]


def drop_at(board, block, position):
    """Returns the number of lines cleared."""
    board["filled"] |= cells_at(block, position)
    rows = full_lines(board, 1)
    columns = full_lines(board, 0)
    board["filled"].difference_update(*rows, *columns)
    return len(rows) + len(columns)
