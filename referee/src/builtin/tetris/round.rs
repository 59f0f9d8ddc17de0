//! One Tetris board from the judge's side.

use rand::seq::IndexedRandom;
use stickler_games::tetris::{Piece, Well};

use super::draw::draw;
use super::picture;
use super::step::{SOLUTION, Step, one_line};
use crate::builtin::game::{self, Progress};
use crate::builtin::picture::Frame;
use crate::engine::random::Random;
use crate::engine::ruling::{Exhibit, Figures};
use crate::engine::turn::Turn;
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::{counted, quoted};

/// A bot that has not won after this many pieces is assumed to be going in circles.
const MAX_PIECES: usize = 200;

/// A board and the pieces given on it.
#[derive(Debug, Clone)]
pub struct Round {
    pub(super) start: Well,
    pub(super) random: Random,
    pub(super) steps: Vec<Step>,
    /// Whether the last reply gave a piece. If so, that piece is in the last step.
    pub(super) gave_piece: bool,
}

impl Round {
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
        let well = self.well();
        let drop = SOLUTION.best_drops(well, piece).choose(&mut self.random).copied();
        let step = Step { well, piece, drop };
        self.steps.push(step);
        self.gave_piece = true;
        let (rule, detail) = match step.after().map(|next| SOLUTION.forced_loss_in(next)) {
            None => return Ok(Progress::Won { closing: "-1 -1\n" }),
            Some(Some(_)) if self.steps.len() < MAX_PIECES => return Ok(Progress::Continue),
            Some(Some(_)) => {
                ("circles", format!("the judge has not lost after {MAX_PIECES} pieces"))
            }
            Some(None) if SOLUTION.forced_loss_in(well).is_none() => {
                ("safe", format!("piece {piece} on a safe board, where the judge lasts for ever"))
            }
            Some(None) => (
                "escape",
                format!("piece {piece} lets the judge reach a safe board and last for ever"),
            ),
        };
        Err(Fault::new(Verdict::Timeout, rule, detail))
    }
}

impl game::Round for Round {
    fn prompt(&self) -> String {
        let drop = self.steps.last().and_then(|step| step.drop);
        drop.map_or_else(|| self.start.to_string(), |drop| format!("{drop}\n"))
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
        let well = self.last_step().filter(|_| is_endless(fault)).map_or(self.well(), |it| it.well);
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
        draw(self.last_step().map_or(self.well(), |step| step.well), self.last_step())
    }

    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame> {
        let step = self.last_step().filter(|_| fault.is_none_or(is_endless));
        let pictures = picture::turn(self.well(), step, fault.is_some());
        std::iter::once(Frame::new(self.caption(), pictures).at_fault(fault))
    }
}

/// Whether the fault is endless play, the only fault found after the judge has placed the piece.
pub(crate) fn is_endless(fault: &Fault) -> bool {
    fault.verdict == Verdict::Timeout && ![Fault::LATE, Fault::NO_EXIT].contains(&fault.rule)
}

/// Writes a game as a dialogue, and says what each of the judge's lines did to the board:
///
/// ```text
/// judge: the starting board
/// bot:   0
/// judge: 2 1    piece 0 drops in column 2 at rotation 1, leaving ----/----/*-**/*-*-
/// bot:   -1
/// ```
fn exchanges(turns: &[Turn], steps: &[Step]) -> String {
    let mut answers = steps.iter().map(|step| match step.drop.zip(step.after()) {
        Some((drop, after)) => format!("judge: {drop}    {step}, leaving {}\n", one_line(after)),
        None => format!("judge: -1 -1  {step}\n"),
    });
    let mut text = "judge: the starting board\n".to_owned();
    for (index, turn) in turns.iter().enumerate() {
        if index > 0 {
            text.extend(answers.next());
        }
        if turn.closing {
            text += "judge: the closing board, ****/****/****/****\n";
        }
        text.extend(turn.reply().map(|line| format!("bot:   {line}\n")));
    }
    text
}
