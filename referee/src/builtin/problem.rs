//! Every game as a [`Problem`].

use std::io;
use std::path::{Path, PathBuf};

use super::cases;
use super::channel::{LiveBot, Turn};
use super::game::Game;
use super::play::play;
use crate::engine::limits::Limits;
use crate::engine::problem::{Draw, Listed, Outcome, Problem, Terms};
use crate::engine::shrink::Shrinker;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::write_whole;
use crate::io::source::Source;

impl<G: Game> Problem for G {
    type Case = G::Case;

    fn name(&self) -> &str {
        G::NAME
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
            paths => cases::list::<G>(paths)?,
        })
    }

    fn random_case(&self, draw: Draw, _: &Stop) -> Result<G::Case, Halt> {
        Ok(self.generate(&mut draw.random()))
    }

    fn recipe(&self) -> String {
        format!("{self:?}")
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
            self.simpler_within(case, &Vec::from_iter(ruling.turns.iter().filter_map(Turn::reply)))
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
        for case in cases {
            let ruling = play::<G>(case, terms.seed, &mut live, |_| {})?;
            let failed = ruling.fault.is_some();
            report(Outcome::new(ruling, live.peak_kb()));
            if failed {
                return Ok(());
            }
        }
        live.dismiss(G::GOODBYE)
    }
}
