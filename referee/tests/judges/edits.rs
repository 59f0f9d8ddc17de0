//! The edits against problems that are judged in memory.

use std::collections::HashSet;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use stickler_referee::io::fingerprint;
use stickler_referee::model::Halt;
use stickler_referee::shrink::{Candidate, Oracle, Place, reduce};

use crate::planted;

/// Says whether an input fails, or `None` if it is invalid.
struct Judge<F> {
    fails: F,
    tried: HashSet<String>,
}

impl<F: Fn(&str) -> Option<bool>> Oracle for Judge<F> {
    fn first<'a>(
        &mut self,
        mut candidates: impl Iterator<Item = Candidate<'a>> + Send,
    ) -> Result<Option<(Place, String)>, Halt> {
        Ok(candidates.find_map(|candidate| {
            let text = candidate.text().filter(|text| self.tried.insert(text.clone()))?;
            let fails = (self.fails)(&text);
            candidate.pass.was_valid(fails.is_some());
            fails?.then_some((candidate.place, text))
        }))
    }
}

/// The least input found, and the number of candidates.
fn shrunk(input: &str, fails: impl Fn(&str) -> Option<bool>) -> (String, usize) {
    let mut judge = Judge { fails, tried: HashSet::new() };
    let small = reduce(input.to_owned(), &mut judge).unwrap();
    (small, judge.tried.len())
}

fn assert_shrinks(shape: &planted::Planted, seeds: Range<u64>) {
    for seed in seeds {
        let input = shape.failing_input(seed);
        assert!(
            shape.fails(shape.least) && (1000..=3000).contains(&input.len()),
            "{}: {}",
            shape.name,
            input.len()
        );
        let (small, candidates) = shrunk(&input, |text| shape.answers(text).map(|(a, b)| a != b));
        println!("{}, seed {seed}: {candidates} candidates, {small:?}", shape.name);
        assert!(shape.fails(&small) && small.len() <= 2 * shape.least.len());
    }
}

#[test]
fn a_sample_of_shapes_ends_within_twice_the_least_failing_input() {
    planted::ALL.iter().step_by(4).for_each(|shape| assert_shrinks(shape, 0..1));
}

#[test]
#[ignore = "slow: sweeps every shape from twenty seeds"]
fn each_shape_does_so_from_many_inputs() {
    planted::ALL.iter().for_each(|shape| assert_shrinks(shape, 0..20));
}

#[test]
fn an_input_can_shrink_to_nothing() {
    assert_eq!(shrunk("1\n5\n", |_| Some(true)).0, "");
}

#[test]
fn brackets_stay_balanced_and_line_endings_stay_as_they_were() {
    let depths = |text: &str| {
        let (stated, brackets) = text.strip_suffix("\r\n")?.split_once("\r\n")?;
        let step = |depth: &mut i32, bracket| {
            *depth += if bracket == '(' { 1 } else { -1 };
            Some(*depth)
        };
        let depths = Vec::from_iter(brackets.chars().scan(0, step));
        (stated.parse() == Ok(depths.len())
            && depths.last() == Some(&0)
            && depths.iter().all(|&depth| depth >= 0))
        .then(|| depths.contains(&3))
    };
    assert_eq!(
        shrunk(&format!("120\r\n{}\r\n", "(()(())())()".repeat(10)), depths).0,
        "6\r\n((()))\r\n"
    );
}

fn shrink_random_texts(cases: u32) {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config = ProptestConfig { cases, rng_seed, failure_persistence, ..Default::default() };
    let inputs = ("(([0-4]|-1|9223372036854775807|é.|ab|)[ \n]){0,14}", 2..5u64);
    let ends_as_kept = |(text, salt): (String, u64)| {
        let fails = |candidate: &str| match fingerprint(candidate.as_bytes()) % (salt * salt) {
            0 => Some(true),
            rest => (rest % 2 == 0).then_some(false),
        };
        let (small, _) = shrunk(&text, fails);
        prop_assert!(small == text || fails(&small) == Some(true) && small.len() <= text.len());
        Ok(())
    };
    TestRunner::new(config).run(&inputs, ends_as_kept).unwrap();
}

#[test]
fn any_text_ends_as_one_that_the_judge_kept() {
    shrink_random_texts(10);
}

#[test]
#[ignore = "slow: sweeps many texts"]
fn many_texts_end_so() {
    shrink_random_texts(100);
}
