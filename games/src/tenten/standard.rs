//! The 19 blocks of the usual game, with the course's anchors and the classic game's weights.

use super::{Block, Offset};

/// One of the 19 blocks of the usual game.
///
/// ```
/// use stickler_games::tenten::StandardBlock;
///
/// let square = StandardBlock::named("square2").expect("a standard name");
/// assert_eq!((square.block().dots().len(), square.weight()), (4, 6));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StandardBlock {
    name: &'static str,
    weight: u32,
    /// Sorted.
    dots: &'static [(i32, i32)],
}

const fn standard(name: &'static str, weight: u32, dots: &'static [(i32, i32)]) -> StandardBlock {
    StandardBlock { name, weight, dots }
}

impl StandardBlock {
    /// All of them. A corner is named after the compass point where its arms meet.
    pub const ALL: [StandardBlock; 19] = [
        standard("single", 2, &[(0, 0)]),
        standard("h2", 3, &[(0, 0), (1, 0)]),
        standard("h3", 3, &[(-1, 0), (0, 0), (1, 0)]),
        standard("h4", 2, &[(-3, 0), (-2, 0), (-1, 0), (0, 0)]),
        standard("h5", 2, &[(0, 2), (1, 2), (2, 2), (3, 2), (4, 2)]),
        standard("v2", 3, &[(0, 0), (0, 1)]),
        standard("v3", 3, &[(0, -1), (0, 0), (0, 1)]),
        standard("v4", 2, &[(-2, 2), (-2, 3), (-2, 4), (-2, 5)]),
        standard("v5", 2, &[(0, -6), (0, -5), (0, -4), (0, -3), (0, -2)]),
        standard("sw2", 2, &[(0, 0), (0, 1), (1, 0)]),
        standard("se2", 2, &[(-1, 0), (0, 0), (0, 1)]),
        standard("nw2", 2, &[(0, -1), (0, 0), (1, 0)]),
        standard("ne2", 2, &[(-1, 0), (0, -1), (0, 0)]),
        standard("sw3", 1, &[(-2, -2), (-2, -1), (-2, 0), (-1, -2), (0, -2)]),
        standard("se3", 1, &[(-2, 0), (-1, 0), (0, 0), (0, 1), (0, 2)]),
        standard("nw3", 1, &[(0, -2), (0, -1), (0, 0), (1, 0), (2, 0)]),
        standard("ne3", 1, &[(0, 2), (1, 2), (2, 0), (2, 1), (2, 2)]),
        standard("square2", 6, &[(0, 0), (0, 1), (1, 0), (1, 1)]),
        standard(
            "square3",
            2,
            &[(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)],
        ),
    ];

    /// The block with this name, in either case.
    pub fn named(name: &str) -> Option<StandardBlock> {
        StandardBlock::ALL.into_iter().find(|standard| standard.name.eq_ignore_ascii_case(name))
    }

    /// What problem files call it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// How many of every 42 blocks in the classic game are this one.
    pub fn weight(self) -> u32 {
        self.weight
    }

    /// The block with the course's anchor, which may be off it. People are better served by
    /// [`Block::anchored_on_dot`].
    pub fn block(self) -> Block {
        Block::from_valid(self.dots.iter().copied().map(Offset::from).collect())
    }
}
