//! Each search on its own, against a plain one. From outside, only the quickest is ever heard.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::budget::Budget;
use super::cells::{Cells, Wide};
use super::descent::Descent;
use super::outline::Outlines;
use super::shadow::Shadows;
use super::shape::Shape;
use super::state::State;
use super::sweep::Sweep;
use super::timetable::Timetables;
use super::turn::{Answer, Halt, LOST, Turn, Way};
use super::{Solution, solution};
use crate::tenten::{Block, Board, Control, StandardBlock};

fn plain(board: &Board, blocks: &[Block]) -> Option<Solution> {
    let rank = |way: &Solution| (std::cmp::Reverse(way.score), way.positions.clone());
    let mut ways = HashMap::from([(board.clone(), Solution { score: 0, positions: Vec::new() })]);
    for block in blocks {
        for (board, way) in std::mem::take(&mut ways) {
            for position in board.legal_positions(block) {
                let (mut board, mut way) = (board.clone(), way.clone());
                way.score += board.drop_block(block, position).unwrap().points();
                way.positions.push(position);
                if ways.get(&board).is_none_or(|known| rank(&way) < rank(known)) {
                    ways.insert(board, way);
                }
            }
        }
    }
    ways.into_values().min_by_key(rank)
}

/// Comes down from above in turns so short that most questions are paused a few times.
fn first_yes(mut ask: impl FnMut(i32, &mut Turn<'_, '_>) -> Result<Answer, Halt>) -> Option<Way> {
    let (mut need, mut steps) = (-LOST, 16);
    while need >= 0 {
        match ask(need, &mut Turn::new(&mut Control::default(), steps)) {
            Ok(Answer::Yes(way)) => return Some(way),
            Ok(Answer::No(most)) => (need, steps) = (most, 16),
            Err(_) => steps *= 2,
        }
    }
    None
}

/// Comes up from below, asking each time for more than the last way earned.
fn last_yes(mut ask: impl FnMut(i32, &mut Turn<'_, '_>) -> Result<Answer, Halt>) -> Option<Way> {
    let (mut best, mut steps) = (None::<Way>, 16);
    loop {
        let need = best.as_ref().map_or(0, |way| way.bonus as i32 + 1);
        match ask(need, &mut Turn::new(&mut Control::default(), steps)) {
            Ok(Answer::Yes(way)) => best = Some(way),
            Ok(Answer::No(_)) => return best,
            Err(_) => steps *= 2,
        }
    }
}

fn check_every_search<C: Cells>(board: &Board, blocks: &[Block], expected: &Option<Solution>) {
    let check = |search: &str, way: Option<Way>| {
        assert_eq!(
            &way.map(|way| solution(blocks, way)),
            expected,
            "{search}: {board:?} {blocks:?}"
        );
    };
    let (size, start, control) = (board.size(), &State::<C>::new(board), &mut Control::default());
    let shapes: Vec<_> = blocks.iter().map(|block| Shape::new(size, block)).collect();
    // Little enough for the memos to forget.
    let memory = 100 * (size_of::<C>() + 40);

    let mut timetables = Timetables::new(size, &shapes, start, Budget::new(size, &shapes, memory));
    check("timetables", first_yes(|need, turn| timetables.ask(need, turn)));
    let mut descent = Descent::new(&shapes, start, memory);
    check("descent", first_yes(|need, turn| descent.ask(need, &mut timetables.budget, turn)));
    let mut descent = Descent::new(&shapes, start, memory);
    check("from below", last_yes(|need, turn| descent.ask(need, &mut timetables.budget, turn)));
    let (mut descent, mut outlines) =
        (Descent::new(&shapes, start, memory), Outlines::new(&shapes, &timetables.budget, memory));
    check("outlines", last_yes(|need, turn| descent.ask(need, &mut outlines, turn)));

    let mut shadows = (size <= 6).then(|| Shadows::new::<C>(size, blocks, control).unwrap());
    if let Some(shadows) = &mut shadows {
        let mut descent = Descent::new(&shapes, start, memory);
        check("shadows", first_yes(|need, turn| descent.ask(need, shadows, turn)));
    }
    let mut best = None;
    for width in (0..).map(|round| 1 << (3 * round)) {
        let (shadows, rival, memory) = (shadows.as_ref(), best.as_ref(), usize::MAX);
        let swept =
            Sweep { size, blocks, shadows, rival, width, memory }.run(start, control).unwrap();
        best = swept.way.or(best);
        if swept.exact {
            return check("sweep", best);
        }
    }
}

#[test]
#[ignore = "slow: runs each search with each kind of cells"]
fn every_search_finds_the_first_best_way_with_every_kind_of_cells() {
    let rng = &mut Pcg64::seed_from_u64(1010);
    let mut solved = 0;
    for _ in 0..400 {
        let size: usize = rng.random_range(1..=12);
        let fill = rng.random_range(0.0..0.3) + 0.045 * size as f64;
        let cells = (1..=size as i32).flat_map(|x| (1..=size as i32).map(move |y| (x, y)));
        let board = Board::with_filled(size, cells.filter(|_| rng.random_bool(fill))).unwrap();
        let (mut kinds, most_dots) =
            (StandardBlock::ALL.map(StandardBlock::block).to_vec(), rng.random_range(3..10));
        kinds.retain(|block| {
            block.width().max(block.height()) <= size && block.dots().len() <= most_dots
        });
        let count = rng.random_range(1..=if size <= 6 { 5 } else { 4 });
        let blocks: Vec<_> = (0..count).map(|_| kinds.choose(rng).unwrap().clone()).collect();

        let expected = plain(&board, &blocks);
        solved += usize::from(expected.is_some());
        match size {
            ..=8 => check_every_search::<u64>(&board, &blocks, &expected),
            9..=11 => check_every_search::<u128>(&board, &blocks, &expected),
            12.. => check_every_search::<Wide<64>>(&board, &blocks, &expected),
        }
        check_every_search::<Wide<24>>(&board, &blocks, &expected);
    }
    assert!((200..380).contains(&solved), "{solved} of 400 had a solution");
}

#[test]
fn shadows_stay_a_bound_when_their_values_outgrow_a_byte() {
    let board = Board::new(3).unwrap();
    let blocks = ["square2", "h3", "sw2", "v2", "single"]
        .map(|name| StandardBlock::named(name).unwrap().block());
    let blocks: Vec<_> = blocks.iter().cycle().take(400).cloned().collect();
    let control = &mut Control::default();
    let shadows = Shadows::new::<u64>(3, &blocks, control).unwrap();
    let sweep = Sweep {
        size: 3,
        blocks: &blocks,
        shadows: None,
        rival: None,
        width: 512,
        memory: usize::MAX,
    };
    let start = &State::<u64>::new(&board);
    let best = sweep.run(start, control).unwrap().way.unwrap();
    assert!(best.bonus > 255);

    let rival = Way { bonus: best.bonus - 1, places: best.places.clone() };
    let pruned =
        Sweep { shadows: Some(&shadows), rival: Some(&rival), ..sweep }.run(start, control);
    assert_eq!(
        pruned.unwrap().way.map(|way| solution(&blocks, way)),
        Some(solution(&blocks, best))
    );
}
