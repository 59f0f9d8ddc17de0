//! A duel's figures, in memory that does not grow with its games. Only whole pairs count.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::elo::{Hypothesis, LLR_BOUND, Pentanomial};
use crate::io::counted;
use crate::store::{Bout, CaseRecords, DuelTerms, Sprt};

/// With fewer pairs the interval, which assumes many, is too narrow to rest a claim on.
const FEWEST_PAIRS: u64 = 20;

/// How a later bot did against an earlier one.
#[derive(Debug, Clone, Default)]
pub struct Pairing {
    /// The later bot, from 0.
    pub bot: usize,
    /// The earlier one.
    pub against: usize,
    /// The later bot's losses, draws and wins.
    pub games: [u64; 3],
    pub pentanomial: Pentanomial,
    /// The courses of the games of its first pair, for as long as every pair has been the same.
    only_pair: Option<[String; 2]>,
}

impl Pairing {
    /// Whether every seed has given the very same two games, which are then one observation.
    fn is_repetition(&self) -> bool {
        self.only_pair.is_some() && self.pentanomial.pairs() > 1
    }

    /// Its Elo with the interval, in words.
    pub fn lead(&self) -> String {
        let [low, high] = self.pentanomial.interval();
        let end = |elo: Option<f64>, infinite: &str| {
            elo.map_or(infinite.to_owned(), |elo| format!("{elo:+.1}"))
        };
        match (self.pentanomial.elo(), self.games) {
            (Some(elo), _) if low == high => {
                format!("{elo:+.1} (no interval, as every pair ended alike)")
            }
            (Some(elo), _) => {
                format!("{elo:+.1} (95% interval {} to {})", end(low, "-∞"), end(high, "+∞"))
            }
            (None, [0, 0, 0]) => "unknown, with no whole pair played".to_owned(),
            (None, _) => "not finite, after a clean sweep".to_owned(),
        }
    }

    /// Says which bot is stronger, if the games show it. With several `pairings` the claim is weaker.
    fn finding(&self, pairings: usize) -> String {
        let (bot, against, pairs) = (self.bot + 1, self.against + 1, self.pentanomial.pairs());
        if self.is_repetition() {
            return format!(
                "All {pairs} seeds gave the very same games, which cannot tell whether bot {bot} or \
                 bot {against} is stronger: the referee may be ignoring its seed."
            );
        }
        let [low, high] = self.pentanomial.interval();
        let stronger = match self.games {
            _ if pairs < FEWEST_PAIRS => None,
            [0, 0, _] => Some((bot, against)),
            [_, 0, 0] => Some((against, bot)),
            _ if low.is_some_and(|low| low > 0.0) => Some((bot, against)),
            _ => high.filter(|&high| high < 0.0).map(|_| (against, bot)),
        };
        let pairs = counted(pairs as usize, "pair");
        match stronger {
            Some((first, second)) if pairings == 1 => {
                format!("Bot {first} is stronger than bot {second}, by {pairs} of games.")
            }
            Some((first, second)) => {
                format!("Bot {first} is ahead of bot {second}, by {pairs} of games taken alone.")
            }
            None => format!(
                "{pairs} of games cannot tell whether bot {bot} or bot {against} is stronger."
            ),
        }
    }
}

/// The running total of a duel's games.
#[derive(Debug, Clone)]
pub struct Standings {
    pairings: BTreeMap<(usize, usize), Pairing>,
    /// The number of games, in whole pairs or not.
    pub games: usize,
    /// For each bot, the games in which it was at fault.
    pub faults: Vec<u64>,
    sprt: Option<Sprt>,
    pub accepted: Option<Hypothesis>,
    /// The first game of a pair, with its place in the run.
    half: Option<(usize, Bout)>,
    /// The games so far, for as long as none is missing. A test may not skip any.
    unbroken: Option<usize>,
}

impl Standings {
    pub fn new(bots: usize, terms: DuelTerms) -> Standings {
        let pairings = Standings::pairings_of(bots)
            .map(|[against, bot]| ((bot, against), Pairing { bot, against, ..Pairing::default() }));
        Standings {
            pairings: pairings.collect(),
            games: 0,
            faults: vec![0; bots],
            sprt: terms.sprt,
            accepted: None,
            half: None,
            unbroken: Some(0),
        }
    }

    /// Each two of so many bots, the earlier first.
    pub fn pairings_of(bots: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..bots).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
    }

    /// Counts a game, unless the test has decided.
    pub fn add(&mut self, game: &CaseRecords) {
        let bout = game.records().first().and_then(|record| record.bout.as_ref());
        let Some(second) = bout.filter(|_| self.accepted.is_none()) else { return };
        self.games += 1;
        self.unbroken = self.unbroken.filter(|&games| games == game.index).map(|games| games + 1);
        second.faulted.iter().for_each(|&bot| self.faults[bot] += 1);
        let half = self.half.replace((game.index, second.clone()));
        let Some((_, first)) = half.filter(|(index, _)| index % 2 == 0 && index + 1 == game.index)
        else {
            return;
        };
        let (bot, against) = (second.challenger(), second.seats[0].min(second.seats[1]));
        let Some(pairing) = self.pairings.get_mut(&(bot, against)) else { return };
        let halves = [&first, second]
            .map(|bout| bout.winner.map_or(1, |winner| 2 * usize::from(winner == bot)));
        halves.iter().for_each(|&result| pairing.games[result] += 1);
        pairing.pentanomial.0[halves[0] + halves[1]] += 1;
        let courses = first.course.zip(second.course.clone()).map(<[String; 2]>::from);
        let is_alike = pairing.pentanomial.pairs() == 1 || pairing.only_pair == courses;
        pairing.only_pair = courses.filter(|_| is_alike);
        let test = self.sprt.filter(|_| self.unbroken.is_some() && pairing.only_pair.is_none());
        self.accepted = test.and_then(|sprt| sprt.accepts(pairing.pentanomial));
    }

    pub fn pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.pairings.values()
    }

    /// The bots with their points and games, the best first. A draw is half a point.
    pub fn ranking(&self) -> Vec<(usize, f64, u64)> {
        let mut bots = Vec::from_iter((0..self.faults.len()).map(|bot| (bot, 0.0, 0)));
        for &Pairing { bot, against, games: [losses, draws, wins], .. } in self.pairings() {
            for (bot, won) in [(bot, wins), (against, losses)] {
                bots[bot].1 += won as f64 + draws as f64 / 2.0;
                bots[bot].2 += losses + draws + wins;
            }
        }
        let share = |&(_, points, games): &(usize, f64, u64)| points / games.max(1) as f64;
        bots.sort_by(|a, b| share(b).total_cmp(&share(a)));
        bots
    }

    /// The test's log-likelihood ratio, if there is a test.
    pub fn llr(&self) -> Option<f64> {
        Some(self.sprt?.llr(self.pairings().next()?.pentanomial))
    }

    /// Whether more games would add nothing to the test: it has decided, or they are all the same.
    pub fn is_over(&self) -> bool {
        const REPEATS: u64 = 200;
        let is_futile = |it: &Pairing| it.is_repetition() && it.pentanomial.pairs() >= REPEATS;
        self.accepted.is_some() || self.sprt.is_some() && self.pairings().all(is_futile)
    }

    /// What is shown, in a sentence for the test or for each pairing.
    pub fn findings(&self) -> Vec<String> {
        let test =
            self.sprt.zip(self.llr()).filter(|_| !self.pairings().any(Pairing::is_repetition));
        let Some((Sprt { elo0, elo1 }, llr)) = test else {
            return self.pairings().map(|pairing| pairing.finding(self.pairings.len())).collect();
        };
        let figures = format!("LLR {llr:.2}; the test ends at ±{LLR_BOUND:.2}");
        let accepts = |name, lead, other| {
            let claim = format!("bot 2 leads bot 1 by {lead} Elo rather than {other}");
            format!("{name} is accepted: {claim} ({figures}).")
        };
        vec![match self.accepted {
            Some(Hypothesis::H1) => accepts("H1", elo1, elo0),
            Some(Hypothesis::H0) => accepts("H0", elo0, elo1),
            None if self.unbroken.is_none() => {
                "The test cannot decide while games are missing.".to_owned()
            }
            None => format!("The test has not decided between {elo0} and {elo1} Elo ({figures})."),
        }]
    }
}

impl Serialize for Standings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pairing = |pairing: &Pairing| {
            let Pairing { bot, against, games: [losses, draws, wins], pentanomial: pairs, .. } =
                pairing;
            json!({
                "bot": bot, "against": against, "wins": wins, "draws": draws, "losses": losses,
                "pentanomial": pairs, "elo": pairs.elo(), "interval": pairs.interval(),
            })
        };
        let rank = |(bot, points, games)| json!({"bot": bot, "points": points, "games": games});
        let summary = json!({
            "pairings": Vec::from_iter(self.pairings().map(pairing)),
            "ranking": Vec::from_iter(self.ranking().into_iter().map(rank)),
            "faults": self.faults,
            "sprt": self.llr().map(|llr| json!({"llr": llr, "accepted": self.accepted})),
            "findings": self.findings(),
        });
        summary.serialize(serializer)
    }
}
