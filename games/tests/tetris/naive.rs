//! Tetris on a grid of booleans, straight from the rules, and solved by repeated sweeps.

use stickler_games::tetris::Well;

/// Bottom row first, with room for a piece above the well.
pub type Grid = [[bool; 4]; 7];

/// Cells as (column, row) with rows counted upwards.
const PIECES: [&[(i32, i32)]; 4] =
    [&[(0, 0), (1, 0), (0, 1)], &[(0, 0), (0, 1), (0, 2)], &[(0, 0), (0, 1)], &[(0, 0)]];

pub fn grid(well: Well) -> Grid {
    let mut grid = Grid::default();
    for (row, line) in well.to_string().lines().rev().enumerate() {
        line.chars().enumerate().for_each(|(column, c)| grid[row][column] = c == '*');
    }
    grid
}

/// The turned piece's cells, from (0, 0).
pub fn shape(piece: usize, rotations: usize) -> Vec<(usize, usize)> {
    let turn = |cell| (0..rotations).fold(cell, |(x, y): (i32, i32), _| (y, -x));
    let cells: Vec<_> = PIECES[piece].iter().copied().map(turn).collect();
    let left = cells.iter().map(|cell| cell.0).min().unwrap();
    let bottom = cells.iter().map(|cell| cell.1).min().unwrap();
    cells.iter().map(|(x, y)| ((x - left) as usize, (y - bottom) as usize)).collect()
}

/// `None` if the piece sticks out at the side or the well overflows.
pub fn after(mut grid: Grid, shape: &[(usize, usize)], column: usize) -> Option<Grid> {
    if shape.iter().any(|(x, _)| column + x > 3) {
        return None;
    }
    let mut height = 4;
    while height > 0 && shape.iter().all(|(x, y)| !grid[height - 1 + y][column + x]) {
        height -= 1;
    }
    shape.iter().for_each(|(x, y)| grid[height + y][column + x] = true);
    let mut cleared = Grid::default();
    let kept = grid.into_iter().filter(|row| row.contains(&false));
    cleared.iter_mut().zip(kept).for_each(|(place, row)| *place = row);
    cleared[4..].iter().all(|row| !row.contains(&true)).then_some(cleared)
}

/// The depth of each of `Well::all()`. Sweep `n` finds the wells that are lost in `n` pieces.
pub fn solve() -> Vec<Option<u8>> {
    let key =
        |grid: &Grid| grid[..4].iter().flatten().fold(0, |key, &cell| 2 * key + usize::from(cell));
    let grids: Vec<Grid> = Well::all().map(grid).collect();
    let shapes = [0, 1, 2, 3].map(|piece| [0, 1, 2, 3].map(|rotations| shape(piece, rotations)));
    let mut depths = vec![None; 1 << 16];
    for sweep in 1.. {
        let mut found = false;
        for grid in &grids {
            let is_lost = |shapes: &[Vec<_>; 4]| {
                let drops =
                    shapes.iter().flat_map(|shape| (0..4).map(move |column| (shape, column)));
                let wells = drops.filter_map(|(shape, column)| after(*grid, shape, column));
                wells.map(|to| depths[key(&to)].unwrap_or(u8::MAX)).max().unwrap_or(0) < sweep
            };
            if depths[key(grid)].is_none() && shapes.iter().any(is_lost) {
                depths[key(grid)] = Some(sweep);
                found = true;
            }
        }
        if !found {
            break;
        }
    }
    grids.iter().map(|grid| depths[key(grid)]).collect()
}
