//! One case, played to its verdict over a channel.

use crate::builtin::channel::{Channel, Turn};
use crate::builtin::game::{Figures, Game, Progress, Round};
use crate::engine::random;
use crate::engine::stop::Halt;
use crate::engine::verdict::{self, Fault, Verdict};

/// A finished case.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// Every reply that was asked for.
    pub turns: Vec<Turn>,
    /// `None` if the bot won.
    pub fault: Option<Fault>,
    /// Likely causes of the fault, and the right answer, a line each.
    pub notes: Vec<String>,
    /// The game's own counts.
    pub figures: Figures,
}

impl Played {
    /// The ruling.
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    /// The kind of fault.
    pub(crate) fn rule(&self) -> Option<&'static str> {
        self.fault.as_ref().map(|fault| fault.rule)
    }
}

/// Plays `case`. `watch` sees the round before the first turn and after each one.
///
/// The judge's choices depend on `seed` and the case alone, so a case that is saved and judged
/// by itself meets the same judge.
pub fn play<G: Game>(
    case: &G::Case,
    seed: u64,
    channel: &mut impl Channel,
    mut watch: impl FnMut(&G::Round),
) -> Result<Played, Halt> {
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
    Ok(Played { turns, fault, notes, figures: round.figures() })
}
