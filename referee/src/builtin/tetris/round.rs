//! One Tetris board from the judge's side.

use rand::seq::IndexedRandom;
use stickler_games::tetris::{Piece, Well};

use super::draw::{draw_step, draw_well};
use super::exchanges::exchanges;
use super::picture;
use super::step::Step;
use super::{SOLUTION, one_line};
use crate::builtin::game::{self, Figures, Progress, Sealed};
use crate::builtin::picture::Frame;
use crate::engine::random::Random;
use crate::engine::ruling::Exhibit;
use crate::engine::turn::Turn;
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::{counted, quoted};

/// A bot that has not won by then is taken to be going in circles.
const MAX_PIECES: usize = 200;

/// A board and the pieces given on it.
#[derive(Debug, Clone)]
pub struct Round {
    start: Well,
    random: Random,
    steps: Vec<Step>,
    /// Whether the last reply gave a piece, which is then the last step's.
    gave_piece: bool,
}

impl Round {
    pub(super) fn new(start: Well, random: Random) -> Round {
        Round { start, random, steps: Vec::new(), gave_piece: false }
    }

    fn well(&self) -> Well {
        self.steps.last().map_or(self.start, |step| step.after().unwrap_or(step.well))
    }

    fn last_step(&self) -> Option<Step> {
        self.steps.last().copied().filter(|_| self.gave_piece)
    }

    fn call_safe(&self) -> Result<Progress, Fault> {
        let wrong = |rule, detail| Err(Fault::new(Verdict::WrongAnswer, rule, detail));
        match (self.steps.len(), SOLUTION.forced_loss_in(self.start)) {
            (0, None) => Ok(Progress::Won { closing: "" }),
            (0, Some(depth)) => {
                let pieces = counted(depth.into(), "piece");
                wrong("not-safe", format!("-1 on a board where {pieces} can force a loss"))
            }
            (given, _) => wrong("gave-up", format!("-1 after giving {}", counted(given, "piece"))),
        }
    }

    fn give(&mut self, piece: Piece) -> Result<Progress, Fault> {
        let endless = |rule, detail| Err(Fault::new(Verdict::Timeout, rule, detail));
        let well = self.well();
        let drop = SOLUTION.best_drops(well, piece).choose(&mut self.random).copied();
        let step = Step { well, piece, drop };
        self.steps.push(step);
        self.gave_piece = true;
        match step.after().map(|next| SOLUTION.forced_loss_in(next)) {
            None => Ok(Progress::Won { closing: "-1 -1\n" }),
            Some(None) if SOLUTION.forced_loss_in(well).is_none() => endless(
                "safe",
                format!("piece {piece} on a safe board, where the judge lasts for ever"),
            ),
            Some(None) => endless(
                "escape",
                format!("piece {piece} lets the judge reach a safe board and last for ever"),
            ),
            Some(Some(_)) if self.steps.len() == MAX_PIECES => {
                endless("circles", format!("the judge has not lost after {MAX_PIECES} pieces"))
            }
            Some(Some(_)) => Ok(Progress::Continue),
        }
    }
}

impl Sealed for Round {}

impl game::Round for Round {
    fn prompt(&self) -> String {
        match self.steps.last().and_then(|step| step.drop) {
            Some(drop) => format!("{drop}\n"),
            None => self.start.to_string(),
        }
    }

    fn reply(&mut self, line: &str) -> Result<Progress, Fault> {
        self.gave_piece = false;
        match Piece::ALL.into_iter().find(|piece| piece.to_string() == line) {
            Some(piece) => self.give(piece),
            None if line == "-1" => self.call_safe(),
            None => {
                let detail =
                    format!("the reply is {}; expected -1 or a piece from 0 to 3", quoted(line));
                Err(Fault::new(Verdict::Malformed, "form", detail))
            }
        }
    }

    fn advice(&self, fault: &Fault) -> Vec<String> {
        let placed = is_endless(fault);
        let well = self.last_step().filter(|_| placed).map_or(self.well(), |step| step.well);
        let board = one_line(well);
        let right = match SOLUTION.best_piece(well).zip(SOLUTION.forced_loss_in(well)) {
            Some((piece, depth)) => format!(
                "the right answer on {board} is piece {piece}, which forces the loss in {depth}"
            ),
            None => format!("the right answer on {board} is -1"),
        };
        let astray = "if the bot's board differs: `c k` turns the piece clockwise k times, \
                      and then puts its leftmost cell in column c";
        let has_drops = well != self.start && fault.verdict != Verdict::MemoryLimit;
        [right].into_iter().chain(has_drops.then(|| astray.to_owned())).collect()
    }

    fn exhibits(&self, turns: &[Turn]) -> Vec<Exhibit> {
        let start = Exhibit::new("the starting board", self.start.to_string());
        let talk = Exhibit::ending("the exchanges", exchanges(turns, &self.steps));
        [start].into_iter().chain((turns.len() > 1).then_some(talk)).collect()
    }

    fn figures(&self) -> Figures {
        let minimum = SOLUTION.forced_loss_in(self.start).map(u64::from);
        [("pieces".into(), Some(self.steps.len() as u64)), ("minimum".into(), minimum)].into()
    }

    fn caption(&self) -> String {
        let outlook = match SOLUTION.forced_loss_in(self.well()) {
            Some(depth) => format!("{} needed", counted(depth.into(), "piece")),
            None => "the board is safe".to_owned(),
        };
        match self.last_step() {
            Some(step) if step.drop.is_none() => step.to_string(),
            Some(step) => format!("{step}; {outlook}"),
            None => outlook,
        }
    }

    fn draw(&self) -> String {
        self.last_step().map_or_else(|| draw_well(self.well()), draw_step)
    }

    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame> {
        let step = self.last_step().filter(|_| fault.is_none_or(is_endless));
        let pictures = picture::turn(self.well(), step, fault.is_some());
        std::iter::once(Frame::new(self.caption(), pictures).at_fault(fault))
    }
}

/// Only endless play is ruled on after the judge has placed the piece at fault.
pub(crate) fn is_endless(fault: &Fault) -> bool {
    fault.verdict == Verdict::Timeout && ![Fault::LATE, Fault::NO_EXIT].contains(&fault.rule)
}
