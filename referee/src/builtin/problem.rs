//! Every game as a [`Problem`].

use std::io;
use std::path::{Path, PathBuf};

use super::cases;
use super::channel::{Event, LiveBot, Turn};
use super::game::Game;
use super::play::play_in_match;
use crate::engine::limits::Limits;
use crate::engine::problem::{Draw, Listed, Outcome, Problem, Silence, Terms};
use crate::engine::shrink::Shrinker;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::write_whole;
use crate::io::source::Source;

impl<G: Game> Problem for G {
    type Case = G::Case;

    fn name(&self) -> &str {
        G::NAME
    }

    /// Other rules are asked for by the option of their name.
    fn invocation(&self) -> Vec<String> {
        let option = self.rules().map(|name| format!("--{name}"));
        [G::NAME.to_owned()].into_iter().chain(option).collect()
    }

    fn rules(&self) -> Option<&str> {
        self.rules_name()
    }

    fn limits(&self) -> Limits {
        G::LIMITS
    }

    fn largest_match(&self) -> usize {
        G::LARGEST_MATCH
    }

    fn list(&self, paths: &[PathBuf]) -> Result<Vec<Vec<Listed<G::Case>>>, Halt> {
        Ok(match paths {
            [] => vec![self.suite().into_iter().map(Listed::from).collect()],
            paths => cases::list(self, paths)?,
        })
    }

    fn random_case(&self, draw: Draw, _: &Stop) -> Result<G::Case, Halt> {
        Ok(self.generate(&mut draw.random()))
    }

    fn recipe(&self) -> String {
        Game::recipe(self)
    }

    fn text(&self, case: &G::Case) -> String {
        G::write(case)
    }

    fn save(&self, cases: &[G::Case], stem: &Path) -> io::Result<PathBuf> {
        let path = stem.with_extension(G::EXTENSION);
        let text: String = cases.iter().map(G::write).collect();
        // A file that holds these cases already may be an input, and may have gained notes.
        let held = Source::read(&path).and_then(|source| G::read(&source)).unwrap_or_default();
        if held.iter().map(|(_, case)| G::write(case)).collect::<String>() == text {
            return Ok(path);
        }
        write_whole(&path, G::HEADING.to_owned() + &text).map(|()| path)
    }

    fn simplify(&self, shrinker: &mut Shrinker<G>) -> Result<(), Halt> {
        shrinker.descend(|case, ruling| {
            self.simpler(case, &Vec::from_iter(ruling.turns.iter().filter_map(Turn::reply)))
        })?;
        shrinker.note_needs(G::oddities)
    }

    fn play_match(
        &self,
        terms: Terms,
        cases: &[G::Case],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt> {
        let reply_bytes = cases.iter().map(G::reply_bytes).max().unwrap_or(0);
        let mut live = LiveBot::start(terms.bot, terms.limits, reply_bytes, terms.stop)?;
        for (case, number) in cases.iter().zip(1..) {
            let is_last = number == cases.len();
            let mut ruling = play_in_match::<G>(case, terms.seed, is_last, &mut live, |_| {})?;
            ruling.silence = silence(&ruling.turns[0], &mut live);
            let failed = ruling.fault.is_some();
            report(Outcome::new(ruling, live.peak_kb()));
            if failed {
                return Ok(());
            }
        }
        if G::CONTEST { Ok(()) } else { live.dismiss(G::GOODBYE) }
    }
}

fn silence(turn: &Turn, live: &mut LiveBot) -> Option<Silence> {
    match &turn.event {
        _ if !turn.first => None,
        Event::Timeout { partial } if partial.is_empty() && live.is_idle() => Some(Silence::Idle),
        Event::Ended { partial, .. } if partial.is_empty() => Some(Silence::Crashed),
        _ => None,
    }
}
