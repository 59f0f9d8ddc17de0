//! A game of Tetrasticks from the judge's side.

use stickler_games::tetrasticks::{Illegal, Move, Position, solve};

use super::case::{Case, joined};
use super::draw::draw;
use super::picture::{self, Latest};
use crate::builtin::game::{self, Progress, Sealed};
use crate::builtin::picture::Frame;
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::{counted, quoted};

/// With this many pieces to place, a search can take far longer than on an empty board.
const HARDER_THAN_OFFICIAL: std::ops::RangeInclusive<usize> = 12..=14;

/// A case and the bot's moves in it.
#[derive(Debug, Clone)]
pub struct Round {
    start: Case,
    position: Position,
    /// The legal replies exactly as the bot wrote them, which is how it gets them back.
    replies: Vec<String>,
    /// The illegal move that ended the game.
    clash: Option<(Move, Illegal)>,
}

/// The first move after which the board could not be finished.
struct DeadEnd {
    /// Counted from 1.
    turn: usize,
    fatal: Move,
    /// What would have finished the board instead.
    tiling: Vec<Move>,
}

impl Round {
    pub(super) fn new(start: Case) -> Round {
        Round { position: start.position.clone(), start, replies: Vec::new(), clash: None }
    }

    fn own_moves(&self) -> &[Move] {
        &self.position.moves()[self.start.position.moves().len()..]
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        let mut position = self.start.position.clone();
        let mut tiling = solve(&position)?;
        for (&fatal, turn) in self.own_moves().iter().zip(1..) {
            position.play(fatal).ok()?;
            match solve(&position) {
                Some(rest) => tiling = rest,
                None => return Some(DeadEnd { turn, fatal, tiling }),
            }
        }
        None
    }
}

impl Sealed for Round {}

impl game::Round for Round {
    fn prompt(&self) -> String {
        let mut remaining = self.start.order.clone();
        remaining.retain(|&piece| self.position.remaining().contains(piece));
        let placed = self.position.moves().len();
        let mut prompt = format!("{}\n{}\n{placed}\n", remaining.len(), joined(&remaining, " "));
        let glued = self.start.position.moves().iter().map(Move::to_string);
        prompt.extend(glued.chain(self.replies.iter().cloned()).map(|line| line + "\n"));
        prompt
    }

    fn reply(&mut self, line: &str) -> Result<Progress, Fault> {
        let next =
            parse_move(line).map_err(|cause| Fault::new(Verdict::Malformed, "form", cause))?;
        if let Err(illegal) = self.position.play(next) {
            self.clash = Some((next, illegal));
            let rule = match illegal {
                Illegal::Unavailable { .. } => "unavailable",
                Illegal::OffBoard { .. } => "off-board",
                Illegal::Overlap { .. } => "overlap",
                Illegal::Crossing { .. } => "crossing",
            };
            return Err(Fault::new(Verdict::WrongAnswer, rule, self.caption()));
        }
        self.replies.push(line.to_owned());
        let won = self.position.remaining().is_empty();
        Ok(if won { Progress::Won { closing: "" } } else { Progress::Continue })
    }

    fn advice(&self, fault: &Fault) -> Vec<String> {
        let mut advice = Vec::new();
        if let Some(DeadEnd { turn, fatal, tiling }) = self.dead_end() {
            advice.push(format!(
                "dead end: the board could not be finished after \"{fatal}\" on turn {turn}"
            ));
            advice.push(format!("before that move it could, with {}", joined(&tiling, "|")));
        }
        let remaining = self.start.order.len();
        if fault.rule == Fault::LATE && HARDER_THAN_OFFICIAL.contains(&remaining) {
            advice.push(format!(
                "a board with {remaining} pieces to place can be harder than any official test; \
                 those have 1, 3, 7 or 15, as `fuzz --official` does"
            ));
        }
        advice
    }

    fn caption(&self) -> String {
        let remaining = counted(self.position.remaining().len(), "piece");
        match (self.clash, self.own_moves().last()) {
            (Some((next, illegal @ Illegal::OffBoard { .. })), _) => {
                let far = next
                    .segments()
                    .map(|(_, end)| end)
                    .into_iter()
                    .max_by_key(|v| v.row.max(v.column));
                format!("{illegal} at {}", far.expect("a piece has segments"))
            }
            (Some((_, illegal)), _) => illegal.to_string(),
            (None, Some(last)) => format!("{} is placed; {remaining} to go", last.piece()),
            (None, None) => format!("{remaining} to place: {}", joined(&self.start.order, " ")),
        }
    }

    fn draw(&self) -> String {
        draw(&self.position, self.clash.map(|(next, _)| next))
    }

    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame> {
        let latest = match (self.clash, fault) {
            (Some((next, illegal)), _) => Latest::Illegal(next, illegal),
            (None, Some(_)) => Latest::NoMove,
            (None, None) => Latest::Placed(self.own_moves().len().min(1)),
        };
        let pictures = vec![
            picture::board(&self.position, self.start.position.moves().len(), latest),
            picture::tray(&self.start.order, self.position.remaining()),
        ];
        std::iter::once(Frame::new(self.caption(), pictures).at_fault(fault))
    }

    fn remedy(&self) -> Option<Frame> {
        let DeadEnd { turn, tiling, .. } = self.dead_end()?;
        let mut position = self.start.position.clone();
        let mut moves = self.own_moves()[..turn - 1].iter().chain(&tiling);
        moves.try_for_each(|&next| position.play(next)).ok()?;
        let glued = self.start.position.moves().len();
        Some(Frame::new(
            format!("A tiling from the last good position, before turn {turn}"),
            vec![picture::board(&position, glued, Latest::Placed(tiling.len()))],
        ))
    }
}

/// The move, or a cause that quotes the line: `row is 7 in "X 0 0 7 0"; expected 0 to 5`.
pub(super) fn parse_move(line: &str) -> Result<Move, String> {
    line.parse::<Move>().map_err(|error| {
        error.to_string().rsplit_once("; ").map_or_else(
            || format!("{error} in {}", quoted(line)),
            |(found, expected)| format!("{found} in {}; {expected}", quoted(line)),
        )
    })
}
