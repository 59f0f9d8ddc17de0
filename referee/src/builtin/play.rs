//! One case, played to its verdict over a channel.

use crate::builtin::channel::Channel;
use crate::builtin::game::{Game, Progress, Round};
use crate::engine::random;
use crate::engine::ruling::Ruling;
pub use crate::engine::ruling::Ruling as Played;
use crate::engine::stop::Halt;
use crate::engine::verdict::{self, Fault};

/// Plays `case`. `watch` sees the round before the first turn and after each one.
///
/// The judge's choices depend on `seed` and the case alone, so a case that is saved and judged
/// by itself meets the same judge.
pub fn play<G: Game>(
    case: &G::Case,
    seed: u64,
    channel: &mut impl Channel,
    mut watch: impl FnMut(&G::Round),
) -> Result<Ruling, Halt> {
    let mut round = G::start(case, random::stream(seed, G::write(case).as_bytes()));
    watch(&round);
    let mut turns = Vec::new();
    let (fault, notes) = loop {
        let turn = channel.ask(round.prompt())?;
        let progress = Fault::unless_replied(&turn).and_then(|line| round.reply(line));
        let hint = verdict::hint(&turn);
        turns.push(turn);
        watch(&round);
        match progress {
            Ok(Progress::Continue) => {}
            Ok(Progress::Won { closing }) => {
                channel.tell(closing);
                break (None, Vec::new());
            }
            Err(fault) => {
                let notes = hint.into_iter().chain(round.advice(&fault)).collect();
                break (Some(fault), notes);
            }
        }
    };
    let drawing = if fault.is_some() { round.draw() } else { String::new() };
    Ok(Ruling { turns, fault, notes, figures: round.figures(), drawing, ..Ruling::default() })
}
