//! Boards and blocks: what they accept, and what they say about the rest.

use stickler_games::tenten::*;

#[test]
fn a_block_is_refused_for_its_own_reason() {
    let dot = Offset::from;
    assert_eq!(Block::new([(0, 0); 0]), Err(BlockError::Empty));
    assert_eq!(
        Block::new([(0, 0), (1, 1)]),
        Err(BlockError::Disconnected(dot((0, 0)), dot((1, 1))))
    );
    assert_eq!(Block::new([(i32::MIN, 0)]), Err(BlockError::TooFar(dot((i32::MIN, 0)))));
    assert_eq!(Block::new(std::iter::repeat((0, 0))), Err(BlockError::TooManyDots));
}

#[test]
fn a_board_is_refused_for_its_own_reason() {
    assert_eq!(Board::new(0), Err(BoardError::Size(0)));
    assert_eq!(Board::new(65), Err(BoardError::Size(65)));
    let cell = Position::new(0, 1);
    assert_eq!(Board::with_filled(3, [cell]), Err(BoardError::OffBoard { cell, size: 3 }));
}

#[test]
fn an_illegal_drop_names_the_dot_that_has_no_room() {
    let board = Board::with_filled(3, [(2, 1)]).unwrap();
    let (block, dot) = (Block::new([(0, 0), (1, 0)]).unwrap(), Offset { right: 1, up: 0 });
    let refusal = |column, row| board.preview(&block, Position::new(column, row)).unwrap_err();
    assert_eq!(refusal(1, 1), IllegalDrop::Filled { dot, cell: Position::new(2, 1) });
    assert_eq!(refusal(3, 2), IllegalDrop::OffBoard { dot, cell: Position::new(4, 2) });
    assert!(matches!(refusal(i32::MAX, i32::MIN), IllegalDrop::OffBoard { .. }));
}

#[test]
fn the_furthest_anchor_lands_far_off_the_board() {
    let far = Block::MAX_OFFSET as i32;
    let best = highest_score(&Board::default(), &[Block::new([(far, -far)]).unwrap()], 0).unwrap();
    assert_eq!(best.positions, [Position::new(1 - far, 1 + far)]);
}

#[test]
fn the_standard_blocks_are_19_shapes_that_weigh_42() {
    let mut shapes = std::collections::HashSet::new();
    for standard in StandardBlock::ALL {
        let block = standard.block();
        assert_eq!(Block::new(block.dots().iter().copied()).as_ref(), Ok(&block));
        assert!(block.anchored_on_dot().dots().contains(&Offset { right: 0, up: 0 }));
        assert_eq!(StandardBlock::named(&standard.name().to_uppercase()), Some(standard));
        let first = Board::default().legal_positions(&block).next().unwrap();
        shapes.insert(block.cells_at(first).collect::<Vec<_>>());
    }
    assert_eq!(shapes.len(), 19);
    assert_eq!(StandardBlock::ALL.map(StandardBlock::weight).iter().sum::<u32>(), 42);
}

#[test]
fn start_skips_blocks_and_may_be_past_the_end() {
    let board = Board::new(2).unwrap();
    let blocks = ["h3", "h2"].map(|name| StandardBlock::named(name).unwrap().block());
    let scores = [0, 1, 2, usize::MAX]
        .map(|start| highest_score(&board, &blocks, start).map(|best| best.score));
    assert_eq!(scores, [None, Some(12), Some(0), Some(0)]);
}
