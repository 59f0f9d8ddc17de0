//! Tetris against its known counts and a naive model.

mod naive;

use stickler_games::tetris::{Drop, ParseRowError, Piece, Row, Solution, Well};

fn well(rows: [&str; 4]) -> Well {
    Well::from_rows(rows.map(|row| row.parse().unwrap()))
}

#[test]
fn the_sample_of_the_statement_plays_out() {
    let solution = Solution::compute();
    assert_eq!(solution.best_piece(Well::EMPTY), None);

    let long = Piece::ALL[1];
    let start = well(["-*--", "*---", "-*--", "*---"]);
    assert_eq!(solution.forced_loss_in(start), Some(3));
    let second = start.after(Drop::new(long, 2, 0).unwrap()).unwrap();
    assert_eq!(second, well(["-*--", "*-*-", "-**-", "*-*-"]));
    let third = second.after(Drop::new(long, 3, 0).unwrap()).unwrap();
    assert_eq!(third, well(["-*--", "*-**", "-***", "*-**"]));
    assert!(long.drops().all(|drop| third.after(drop).is_none()));
}

#[test]
fn the_counts_of_safe_and_lost_boards_are_the_known_ones() {
    let solution = Solution::compute();
    let mut boards = [0; 35];
    Well::all()
        .for_each(|well| boards[usize::from(solution.forced_loss_in(well).unwrap_or(0))] += 1);
    assert_eq!(boards.iter().sum::<u32>(), 50_625);
    assert_eq!(boards[..=8], [1_086, 23_700, 12_812, 4_411, 2_163, 1_596, 1_364, 1_111, 658]);
    assert_eq!(boards[33..], [12, 6]);
    assert_eq!(solution.forced_loss_in(well(["----", "*---", "*-**", "----"])), Some(34));
}

#[test]
#[ignore = "slow: four million drops"]
fn every_drop_on_every_board_agrees_with_the_grid_model() {
    for (piece, rotations) in (0..16).map(|index| (index / 4, index % 4)) {
        let shape = naive::shape(piece, rotations);
        for well in Well::all() {
            let grid = naive::grid(well);
            for column in 0..=4 {
                let drop = Drop::new(Piece::ALL[piece], column, rotations as u8);
                let fast = drop.and_then(|drop| well.after(drop)).map(naive::grid);
                assert_eq!(fast, naive::after(grid, &shape, column.into()), "{drop:?} in\n{well}");
            }
        }
    }
}

#[test]
fn every_depth_agrees_with_sweeps_over_the_grid_model() {
    let solution = Solution::compute();
    assert!(Well::all().map(|well| solution.forced_loss_in(well)).eq(naive::solve()));
}

#[test]
fn the_best_piece_and_the_best_drop_shorten_the_game_by_exactly_one() {
    let solution = Solution::compute();
    for well in Well::all() {
        let (Some(depth), Some(piece)) = (solution.forced_loss_in(well), solution.best_piece(well))
        else {
            for piece in Piece::ALL {
                let reply = solution.best_drops(well, piece)[0];
                assert_eq!(solution.forced_loss_in(well.after(reply).unwrap()), None);
            }
            continue;
        };
        let replies = solution.best_drops(well, piece);
        assert_eq!(replies.is_empty(), depth == 1);
        for reply in replies {
            assert_eq!(solution.forced_loss_in(well.after(reply).unwrap()), Some(depth - 1));
        }
    }
}

#[test]
fn a_row_that_clears_saves_cells_above_the_top() {
    let upright = Drop::new(Piece::ALL[2], 3, 0).unwrap();
    let start = well(["***-", "---*", "----", "----"]);
    assert_eq!(start.landing(upright).height(), 5);
    assert!(start.cleared(upright).contains(0, 3));
    assert_eq!(start.after(upright), Some(well(["---*", "---*", "----", "----"])));
}

#[test]
fn a_bad_row_says_what_is_wrong_with_it() {
    assert_eq!("--*".parse::<Row>(), Err(ParseRowError::Length(3)));
    assert_eq!("--é-".parse::<Row>(), Err(ParseRowError::Character('é')));
    assert_eq!("****".parse::<Row>(), Err(ParseRowError::Full));
}
