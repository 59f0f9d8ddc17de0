//! A game as its dialogue, with what each of the judge's lines did to the board:
//!
//! ```text
//! judge: the starting board
//! bot:   0
//! judge: 2 1    piece 0 drops in column 2 at rotation 1, leaving ----/----/*-**/*-*-
//! bot:   -1
//! ```

use super::one_line;
use super::step::Step;
use crate::engine::turn::Turn;

/// The lines of `turns`, in which the judge took `steps`.
pub(super) fn exchanges(turns: &[Turn], steps: &[Step]) -> String {
    let mut text = String::new();
    let mut said =
        ["judge: the starting board\n".to_owned()].into_iter().chain(steps.iter().map(answer));
    for turn in turns {
        text.extend(said.next());
        if turn.closing {
            text += "judge: the closing board, ****/****/****/****\n";
        }
        text.extend(turn.reply().map(|line| format!("bot:   {line}\n")));
    }
    text
}

fn answer(step: &Step) -> String {
    match step.drop.zip(step.after()) {
        Some((drop, after)) => format!("judge: {drop}    {step}, leaving {}\n", one_line(after)),
        None => format!("judge: -1 -1  {step}\n"),
    }
}
