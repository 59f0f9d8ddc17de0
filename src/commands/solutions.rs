//! `stickler judge FOLDER --solutions`: a package's own solutions against their labels.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use stickler_referee::bot::Bot;
use stickler_referee::folder::{Folder, Showing, Solution};
use stickler_referee::interrupt;
use stickler_referee::plan::Plan;
use stickler_referee::problem::{Exhibit, Problem};
use stickler_referee::results::Record;
use stickler_referee::stop::Halt;
use stickler_referee::text::{
    counted, duration, indented, printable, printable_json, printable_lines,
};
use stickler_referee::verdict::Verdict;

use crate::console::{self, BAD, GOOD, WARN};
use crate::judging::RunOptions;
use crate::progress;
use crate::status::Status;

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    label: &'a str,
    #[serde(flatten)]
    showing: Showing,
    /// The end of its stderr, if a crash made it miss its label.
    stderr: Option<String>,
}

/// How many lines of that are printed.
const STDERR_LINES: usize = 12;

pub fn run(path: &Path, seed: u64, options: &RunOptions) -> anyhow::Result<Status> {
    let mut plan = Plan::of(Folder::open(path, &options.folder_flags()?, seed)?, seed, None);
    plan.load(&[])?;
    let (folder, json) = (plan.problem(), options.report.json);
    let all = folder.solutions();
    ensure!(
        !all.is_empty(),
        "{} has no solutions; those of Kattis and Polygon packages are known",
        path.display()
    );
    let header = options.run(&[], folder.limits())?.header(&plan);
    let tell = |text: String| {
        if json {
            note!("{text}");
            return Ok(());
        }
        say!("{text}")
    };
    tell(crate::report::title(&header) + "\n")?;
    header.limits.caveats().into_iter().for_each(console::warn);

    interrupt::watch()?;
    let built: Vec<_> = all.par_iter().map(|it| it.built(header.limits.memory_mb)).collect();
    let width =
        all.iter().map(|it| ::console::measure_text_width(&printable(&it.name))).max().unwrap_or(0);
    let named = |name: &str| {
        ::console::pad_str(&printable(name), width, ::console::Alignment::Left, None).into_owned()
    };
    let scores = if header.groups.is_some() { "    score" } else { "" };
    tell(format!("      {}  verdict         slowest{scores}  first failure", named("solution")))?;
    let (mut rows, mut skipped) = (Vec::new(), Vec::new());
    for (solution, built) in all.iter().zip(built) {
        let Solution { name, label, .. } = solution;
        let (showing, stderr) = match built {
            _ if interrupt::requested() => break,
            Err(reason) => {
                tell(format!("{WARN}skip{WARN:#}  {}  {}", named(name), printable(&reason)))?;
                skipped.push(serde_json::json!({"name": name, "label": label, "reason": reason}));
                continue;
            }
            Ok(Err(Halt::CannotBuild { cause, .. })) => (Showing::unbuilt(cause), None),
            Ok(bot) => play(&plan, solution, bot?, options)
                .with_context(|| format!("with {}", printable(name)))?,
        };
        if interrupt::requested() {
            break;
        }
        tell(line(&named(name), &showing, !scores.is_empty()))?;
        if let Some(words) = &stderr {
            let shown = Exhibit::ending("stderr", words).shown(STDERR_LINES);
            tell(indented(&indented(&shown)).trim_end().to_owned())?;
        }
        let stops = options.fail_fast && !showing.as_labelled;
        rows.push(Row { name, label, showing, stderr });
        if stops {
            break;
        }
    }

    let missed = rows.iter().filter(|row| !row.showing.as_labelled).count();
    let (style, met) = (if missed == 0 { GOOD } else { BAD }, rows.len() - missed);
    tell(format!(
        "\n{style}{} as labelled, {missed} not, {} skipped{style:#}",
        counted(met, "solution"),
        skipped.len()
    ))?;
    if json {
        let summary =
            serde_json::json!({"passed": met, "failed": missed, "skipped": skipped.len()});
        let whole = serde_json::json!({
            "format": 1, "game": header.game, "limits": header.limits, "solutions": rows, "skipped": skipped, "summary": summary,
        });
        say!("{}", printable_json(&whole.to_string()))?;
    }
    Ok(if interrupt::requested() { Status::Interrupted } else { Status::success_if(missed == 0) })
}

/// Also gives the stderr of a crash that made it miss its label.
fn play(
    plan: &Plan<Folder>,
    solution: &Solution,
    bot: Bot,
    options: &RunOptions,
) -> anyhow::Result<(Showing, Option<String>)> {
    let (folder, mut records, mut crashes) = (plan.problem(), Vec::new(), Vec::new());
    let mut run = options.run(&[], folder.limits())?;
    run.bots.push(bot);
    let bar = progress::bar(plan.count() as u64).with_message(printable(&solution.name));
    let end = run.play(plan, |case| {
        bar.inc(1);
        let record = Record::from(&case.outcomes[0]);
        let goes_on = record.passed() || solution.needs_every_case(folder);
        if record.verdict == Verdict::Crash {
            let stderr = case.outcomes[0].played.exhibits.iter().find(|it| it.title == "stderr");
            crashes.extend(stderr.map(|it| (case.name.clone(), it.text.clone())));
        }
        records.push((case.name, record));
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    bar.finish_and_clear();
    if let Err(Halt::Breakdown(breakdown)) = &end
        && let Some(saved) = options.keeper(folder)?.keep_input(folder.name(), breakdown)
    {
        anyhow::bail!("{}\ninput: {}", breakdown.message, saved?.display());
    }
    let showing = end.map(|_| solution.showing(folder, &records))?;
    let is_blamed = |case: &String| {
        showing.case.as_ref() == Some(case) || showing.detail.iter().any(|it| it.contains(case))
    };
    let crash = crashes.into_iter().find(|(case, _)| !showing.as_labelled && is_blamed(case));
    Ok((showing, crash.map(|(_, stderr)| stderr)))
}

/// A row of the table, and under it why the label was missed.
fn line(name: &str, showing: &Showing, has_scores: bool) -> String {
    let (style, mark) = if showing.as_labelled { (GOOD, "ok  ") } else { (BAD, "MISS") };
    let verdict = showing.verdict.map_or("not built".to_owned(), |verdict| verdict.to_string());
    let time = showing.cpu_us.map(duration).unwrap_or_default();
    let score = showing.score.as_ref().map(|score| format!(" {score:>8}"));
    let score = score.unwrap_or_else(|| " ".repeat(if has_scores { 9 } else { 0 }));
    let case = printable(showing.case.as_deref().unwrap_or_default());
    let why = showing.detail.as_deref().filter(|_| !showing.as_labelled).map(printable_lines);
    let row = format!("{style}{mark}{style:#}  {name}  {verdict:<12} {time:>10}{score}  {case}");
    format!("{}\n{}", row.trim_end(), indented(&indented(&why.unwrap_or_default())))
        .trim_end()
        .to_owned()
}
