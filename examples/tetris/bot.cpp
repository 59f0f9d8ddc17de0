// A Tetris bot as a contestant would hand it in: solves every board, then answers from that table.
//
//     g++ -O2 -o tetris-bot examples/tetris/bot.cpp
//     stickler judge tetris --bot ./tetris-bot
//
// Cells are bits, four to a row, with the bottom row lowest and its leftmost cell first. A board
// is lost in n pieces if some piece has only drops that overflow or lead to boards lost in fewer.

#include <array>
#include <iostream>
#include <optional>
#include <vector>

namespace {

using Cells = unsigned;

constexpr unsigned SIDE = 4;
constexpr Cells FULL_ROW = 0xf;
constexpr Cells LAST_COLUMN = 0x8888;
constexpr Cells BOARDS = 1U << (SIDE * SIDE);
constexpr int SAFE = -1;

// Each piece after 0 to 3 clockwise turns, pushed into the bottom left corner.
constexpr std::array<std::array<Cells, 4>, 4> SHAPES{{
    {0x013, 0x031, 0x032, 0x023},
    {0x111, 0x007, 0x111, 0x007},
    {0x011, 0x003, 0x011, 0x003},
    {0x001, 0x001, 0x001, 0x001},
}};

// The board after `piece`, already in its columns, has fallen and full rows have gone. Nothing if
// it overflows.
std::optional<Cells> after(Cells board, Cells piece) {
  unsigned height = SIDE;
  while (height > 0 && ((piece << (SIDE * (height - 1))) & board) == 0) {
    --height;
  }
  Cells left = 0;
  unsigned rows = 0;
  for (Cells all = board | (piece << (SIDE * height)); all != 0; all >>= SIDE) {
    if ((all & FULL_ROW) != FULL_ROW) {
      left |= (all & FULL_ROW) << (SIDE * rows++);
    }
  }
  return left < BOARDS ? std::optional{left} : std::nullopt;
}

// Whether every drop of a piece overflows or leads to a board that `best` can already win.
bool wins(Cells board, const std::array<Cells, 4>& shapes, const std::vector<int>& best) {
  for (const Cells shape : shapes) {
    for (Cells piece = shape;; piece <<= 1U) {
      const auto next = after(board, piece);
      if (next && best[*next] == SAFE) {
        return false;
      }
      if ((piece & LAST_COLUMN) != 0) {
        break;
      }
    }
  }
  return true;
}

// For each board, the piece that forces the loss soonest, or SAFE. Pass n finds those lost in n.
std::vector<int> solve() {
  std::vector<int> best(BOARDS, SAFE);
  for (std::vector<int> known; known != best;) {
    known = best;
    for (Cells board = 0; board < BOARDS; ++board) {
      for (unsigned piece = 0; piece < SHAPES.size() && best[board] == SAFE; ++piece) {
        if (wins(board, SHAPES[piece], known)) {
          best[board] = static_cast<int>(piece);
        }
      }
    }
  }
  return best;
}

// The next board, or nothing at the closing one.
std::optional<Cells> read_board() {
  Cells board = 0;
  for (unsigned cell = 0; cell < SIDE * SIDE; ++cell) {
    char mark = '*';
    std::cin >> mark;
    if (mark == '*') {
      board |= 1U << ((SIDE * (SIDE - 1 - (cell / SIDE))) + (cell % SIDE));
    }
  }
  return board != BOARDS - 1 ? std::optional{board} : std::nullopt;
}

// Reads the judge's drop of `piece`, and gives the board that it leaves. Nothing if it has lost.
std::optional<Cells> read_drop(Cells board, int piece) {
  int column = -1;
  int turns = -1;
  if (!(std::cin >> column >> turns) || column < 0) {
    return std::nullopt;
  }
  const Cells shape = SHAPES.at(static_cast<unsigned>(piece)).at(static_cast<unsigned>(turns));
  return after(board, shape << static_cast<unsigned>(column));
}

}  // namespace

int main() {
  const std::vector<int> best = solve();
  while (auto board = read_board()) {
    while (board) {
      const int piece = best[*board];
      // Without the flush the line would wait in a buffer, and the turn would time out.
      std::cout << piece << '\n' << std::flush;
      board = piece == SAFE ? std::nullopt : read_drop(*board, piece);
    }
  }
}
