//! A generator's random draws. A run writes its *trace*, and a replay reads a *tape*:
//!
//! ```text
//! trace   n 7731 5 1 100    a draw: its kind, call site, value, least and most
//!         s 42              a seed that the generator chose
//!         ! it uses …       why the trace is of no use
//! tape    7731 5 93 18      a call site, and the values of its draws in turn
//! ```

use std::collections::BTreeMap;

use itertools::Itertools;

/// A hash of the call stack that made a draw.
pub type Site = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// An engine's output, of which the generator may use only some remainder.
    Raw,
    /// A real number below 1, in units of its last bit.
    Fraction,
    /// One item's sort key in a shuffle.
    Key,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Drawn {
    pub kind: Kind,
    pub site: Site,
    pub value: i128,
    pub least: i128,
    pub most: i128,
}

impl Drawn {
    fn parse(line: &str) -> Option<Drawn> {
        let (kind, site, value, least, most) = line.split(' ').collect_tuple()?;
        let kinds =
            [("n", Kind::Number), ("r", Kind::Raw), ("f", Kind::Fraction), ("k", Kind::Key)];
        let number =
            |word: &str| word.parse().ok().filter(|it: &i128| it.unsigned_abs() >> 64 == 0);
        let (value, least, most) = (number(value)?, number(least)?, number(most)?);
        let (kind, site) = (kinds.iter().find(|it| it.0 == kind)?.1, site.parse().ok()?);
        (least..=most).contains(&value).then_some(Drawn { kind, site, value, least, most })
    }

    /// The value nearest to zero.
    pub fn simplest(&self) -> i128 {
        0.clamp(self.least, self.most)
    }

    /// How many values it can take.
    pub fn span(&self) -> i128 {
        self.most - self.least + 1
    }
}

/// New values for some draws, by their index. `None` removes a draw, and a later change outranks an
/// earlier one.
pub type Edit = Vec<(usize, Option<i128>)>;

/// One run of a generator.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    pub draws: Vec<Drawn>,
    pub seeds: Vec<String>,
    /// Why it cannot be replayed, if it cannot.
    pub obstacle: Option<String>,
    /// What it printed.
    pub input: Vec<u8>,
}

impl Trace {
    pub fn parse(text: &str, input: Vec<u8>) -> Trace {
        let mut trace = Trace { input, ..Trace::default() };
        for line in text.lines().filter(|line| !line.is_empty()) {
            match (line.split_once(' '), Drawn::parse(line)) {
                (_, Some(drawn)) => trace.draws.push(drawn),
                (Some(("s", seed)), _) => trace.seeds.push(seed.to_owned()),
                (Some(("!", cause)), _) => trace.obstacle = Some(cause.to_owned()),
                _ => trace.obstacle = Some("it did not run to its end".to_owned()),
            }
        }
        trace
    }

    /// The tape that repeats this run, but for the `edit`.
    pub fn tape(&self, edit: &Edit) -> String {
        let mut values = Vec::from_iter(self.draws.iter().map(|it| Some(it.value)));
        edit.iter().for_each(|&(index, value)| values[index] = value);
        let mut queues = BTreeMap::<Site, Vec<i128>>::new();
        for (drawn, value) in self.draws.iter().zip(values) {
            let value = value.map(|it| it.clamp(drawn.least.min(0), drawn.most));
            queues.entry(drawn.site).or_default().extend(value);
        }
        queues
            .iter()
            .map(|(site, values)| format!("{site} {}\n", values.iter().join(" ")))
            .collect()
    }

    /// A run with a lower cost is simpler: it has fewer bytes, then fewer draws, then lower values.
    pub fn cost(&self) -> (usize, usize, i128) {
        let weight = |it: &Drawn| 2 * it.value.abs() + i128::from(it.value < 0);
        (self.input.len(), self.draws.len(), self.draws.iter().map(weight).sum())
    }
}
