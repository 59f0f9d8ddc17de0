//! A problem that is no game gets runs, shards, shrinking, saved failures and JUnit.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rand::Rng;
use stickler_referee::keeper::{Keeper, Repeat};
use stickler_referee::limits::Limits;
use stickler_referee::plan::Plan;
use stickler_referee::problem::{Draw, Listed, Outcome, Problem, Ruling, Terms};
use stickler_referee::replay::Replay;
use stickler_referee::results::{CaseRecords, Junit, Merged, Record, Tally, Writer};
use stickler_referee::run::Run;
use stickler_referee::shrink::{Failure, Shrinker};
use stickler_referee::source::Source;
use stickler_referee::stop::{Halt, Stop};
use stickler_referee::verdict::{Fault, Verdict};

/// Its cases are numbers. A "bot" is the largest number that it can handle, and no process.
struct Counting;

impl Problem for Counting {
    type Case = u32;

    fn name(&self) -> &str {
        "counting"
    }

    fn limits(&self) -> Limits {
        Limits::timed(1, 1)
    }

    fn list(&self, _: &[PathBuf]) -> Result<Vec<Vec<Listed<u32>>>, Halt> {
        Ok(vec![vec![("one".to_owned(), 1).into(), ("many".to_owned(), 900).into()]])
    }

    fn random_case(&self, draw: Draw, _: &Stop) -> Result<u32, Halt> {
        Ok(draw.random().random_range(0..1000))
    }

    fn recipe(&self) -> String {
        "below 1000".into()
    }

    fn text(&self, case: &u32) -> String {
        case.to_string()
    }

    fn save(&self, cases: &[u32], stem: &Path) -> io::Result<PathBuf> {
        fs::write(stem, cases[0].to_string()).map(|()| stem.to_owned())
    }

    fn simplify(&self, shrinker: &mut Shrinker<Self>) -> Result<(), Halt> {
        shrinker.descend(|case, _| vec![case / 2, case - 1])
    }

    fn play_match(
        &self,
        terms: Terms,
        cases: &[u32],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt> {
        let mut ruling = Ruling::default();
        if cases[0] > terms.bot.label().parse().unwrap() {
            ruling.fault = Some(Fault::new(Verdict::WrongAnswer, "count", "it lost count"));
        }
        report(Outcome::new(ruling, None));
        Ok(())
    }
}

fn run(bot: &str, jobs: usize) -> Run {
    Run::new(vec![bot.parse().unwrap()], Counting.limits(), jobs)
}

fn results(shard: Option<&str>, jobs: usize) -> Source {
    let mut plan = Plan::of(Counting, 7, shard.map(|shard| shard.parse().unwrap()));
    plan.load(&[]).unwrap();
    plan.generate(40);
    let (run, mut json) = (run("500", jobs), Vec::new());
    let mut writer = Writer::new(&mut json, &run.header(&plan)).unwrap();
    let end = run.play(&plan, |case| {
        let records = case.outcomes.iter().map(Record::from).collect();
        writer.entry(&CaseRecords::new(case.name, case.index, records)).unwrap();
        ControlFlow::<()>::Continue(())
    });
    assert!(end.unwrap().is_continue());
    writer.finish(&[], &Tally::new(1), None).unwrap();
    Source::decode("results", &json).unwrap()
}

#[test]
fn its_shards_merge_to_the_whole_run_and_become_junit() {
    let whole = Merged::parse([Ok(results(None, 1))]).unwrap();
    let parts = Merged::parse(["2/2", "1/2"].map(|shard| Ok(results(Some(shard), 3)))).unwrap();
    assert_eq!((whole.entries.len(), &whole.entries), (42, &parts.entries));
    assert!(whole.entries[0].passed() && !whole.entries[1].passed());

    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut junit = Junit::new(&parts.header);
    parts.entries.iter().for_each(|case| junit.add(case));
    junit.save(&file).unwrap();
    let failed = whole.entries.iter().filter(|case| !case.passed()).count();
    assert_eq!(fs::read_to_string(file).unwrap().matches("<failure").count(), failed);
}

#[test]
fn its_failure_is_shrunk_and_saved_once_whatever_the_bot() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = Plan::of(Counting, 0, None);
    plan.load(&[]).unwrap();
    for bot in ["17", "017"] {
        let (run, stop) = (run(bot, 1), Stop::default());
        let end = run.play_cases(&plan, |case, batch| match case.outcomes[0].played.fault {
            None => ControlFlow::Continue(()),
            Some(_) => {
                ControlFlow::Break((Failure::new(batch, case.outcomes[0].played.clone()), case))
            }
        });
        let (failure, case) = end.unwrap().break_value().unwrap();
        let terms = run.terms(0, 0, &stop);
        let small = failure.shrink(&Counting, terms, Duration::from_secs(600), 1).smaller.unwrap();
        let replay = Replay::new(&run.header(&plan), &case, 0).shrunk_to(&Counting, &small);
        let mut keeper = Keeper::new(folder.path().to_owned(), String::new(), Repeat::default());
        let kept = keeper.keep(&Counting, &small.cases, &replay, None).unwrap();
        assert_eq!(fs::read_to_string(kept.case_file.unwrap()).unwrap(), "18");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
