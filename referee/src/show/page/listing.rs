//! Which cases an overview lists, and the orders that they can be put in.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::scores::Changes;
use super::sift::Order;
use crate::engine::score::Score;
use crate::engine::verdict::Verdict;
use crate::record::results::{CaseRecords, Merged, Record, Tally};

pub const MOST_FAILURES: usize = 500;
/// For each order.
const MOST_PASSES: usize = 200;

/// Some of the cases of one kind, and how many there are in all.
pub struct Listed<'a> {
    pub entries: Vec<&'a CaseRecords>,
    pub total: usize,
}

impl<'a> Listed<'a> {
    /// Each kind of failure gets its turn, so a common one cannot crowd out a rare one. Those on
    /// which the bots differ come first.
    pub fn failures(run: &'a Merged) -> Self {
        let mut seen: BTreeMap<Vec<Verdict>, usize> = BTreeMap::new();
        let mut ranked: Vec<(usize, &CaseRecords)> = Vec::new();
        for entry in run.entries.iter().filter(|entry| !entry.passed()) {
            let kind = verdicts(entry).collect();
            ranked.push((*seen.entry(kind).and_modify(|count| *count += 1).or_default(), entry));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        let mut entries: Vec<&CaseRecords> =
            ranked.iter().take(MOST_FAILURES).map(|&(_, entry)| entry).collect();
        entries.sort_by_key(|entry| (!entry.differs(), entry.index));
        Listed { entries, total: ranked.len() }
    }

    /// The first of each of `orders`, in the first of those.
    pub fn passes(run: &'a Merged, orders: &[Order<CaseRecords>]) -> Self {
        let all: Vec<&CaseRecords> = run.entries.iter().filter(|entry| entry.passed()).collect();
        let firsts = orders.iter().flat_map(|order| order.of(&all).into_iter().take(MOST_PASSES));
        let chosen: Vec<&CaseRecords> =
            BTreeSet::from_iter(firsts).iter().map(|&at| all[at]).collect();
        let entries = orders[0].of(&chosen).into_iter().map(|at| chosen[at]).collect();
        Listed { entries, total: all.len() }
    }
}

/// By time, and then by score. A case without the figure comes last.
pub fn orders<'a>(run: &Merged, tally: &'a Tally) -> Vec<Order<'a, CaseRecords>> {
    let time =
        |entry: &CaseRecords| entry.records().iter().filter_map(|it| tally.case_us(it)).max();
    let mut orders = vec![Order::falling("Slowest first", time)];
    if run.header.goal.is_some() {
        orders.push(Order::falling("Highest score first", |entry| scores(entry).max()));
        orders.push(Order::falling("Lowest score first", |entry| scores(entry).min().map(Reverse)));
    }
    for changes in Changes::all(run, tally) {
        for (what, sign) in [("gains", 1.0), ("losses", -1.0)] {
            orders.push(Order::new(
                format!("Bot {}'s {what} first", changes.bot + 1),
                move |a, b| {
                    let gain = |entry| changes.gain(entry).map_or(f64::MIN, |gain| sign * gain);
                    gain(b).total_cmp(&gain(a))
                },
            ));
        }
    }
    orders
}

fn scores(entry: &CaseRecords) -> impl Iterator<Item = Score> {
    entry.records().iter().filter_map(Record::accepted_score).cloned()
}

pub fn verdicts(entry: &CaseRecords) -> impl Iterator<Item = Verdict> {
    entry.records().iter().map(|record| record.verdict)
}
