//! The figures that close a report.

use stickler_referee::limits::Limits;
use stickler_referee::results::{Change, Header, ScoreRatio, Summary, Tally, Times};
use stickler_referee::text::{counted, duration, printable};

use super::bot_name;
use crate::console::{BAD, GOOD};

const BOLD: anstyle::Style = anstyle::Style::new().bold();

/// The table, without its last line ending.
pub fn table(header: &Header, tally: &Tally) -> String {
    let mut text = String::new();
    let compares = header.bots.len() > 1;
    for (index, summary) in tally.summaries().iter().enumerate() {
        if compares {
            let (passed, played) = (summary.passed, summary.passed + summary.failed);
            // Rounded down, so that only a clean run reads 100.
            let rate = (1000 * passed / played.max(1)) as f64 / 10.0;
            let (name, command) = (bot_name(header, index), printable(&header.bots[index]));
            text += &format!("{name}: {command}\npass rate    {rate:.1}% ({passed} of {played})\n");
        }
        text += &figures(summary, header.limits, tally.scope());
        text += "\n";
    }
    if compares {
        text += &comparison(tally);
    }
    if let Some(inputs) = tally.inputs() {
        let cases = counted(tally.passed() + tally.failed(), "case");
        text += &format!("{} in {cases}\n", counted(inputs, "different input"));
    }
    let style = if tally.failed() == 0 { GOOD } else { BAD };
    text + &format!("{style}{tally}{style:#}")
}

fn figures(summary: &Summary, limits: Limits, scope: Option<String>) -> String {
    let verdicts = summary.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}"));
    let mut text = labelled("verdicts", verdicts.collect());
    let totals =
        summary.common_figures.iter().rev().map(|(name, sum)| format!("{} {sum}", printable(name)));
    text += &labelled(
        "totals",
        totals.chain(scope.clone().filter(|_| !summary.common_figures.is_empty())).collect(),
    );
    let score = summary.score.iter().map(ToString::to_string);
    let is_sum = summary.score.as_ref().is_some_and(|score| score.groups().is_empty());
    text += &labelled("score", score.chain(scope.filter(|_| is_sum)).collect());
    let groups = summary.score.iter().flat_map(|score| score.groups());
    text += &labelled(
        "groups",
        groups.map(|(name, score)| format!("{} {score}", printable(name))).collect(),
    );
    if summary.retried > 0 {
        let timeouts = counted(summary.retried, "timeout");
        text += &format!("retried      {timeouts}, with no other match running\n");
    }
    text += &format!("total time   {}\n", duration(summary.total_time_us));
    if let Some(peak_kb) = summary.peak_memory_kb {
        text +=
            &format!("peak memory  {:.1} MB of {} MB\n", peak_kb as f64 / 1024.0, limits.memory_mb);
    }
    let rows = [
        times("first turn", &summary.first_turn, limits.first_turn_ms),
        times("later turns", &summary.later_turns, limits.turn_ms),
        times("processor", &summary.cpu, limits.time_ms.unwrap_or_default()),
    ];
    if rows.iter().any(Option::is_some) {
        let counted = if limits.time_ms.is_some() { "cases" } else { "turns" };
        let heads = [counted, "median", "p99", "worst", "limit", "margin"];
        text += &row("", heads.map(String::from), "worst case");
    }
    text.extend(rows.into_iter().flatten());
    text
}

fn labelled(label: &str, items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!("{label:<13}{}\n", items.join(", ")) }
}

fn times(label: &str, times: &Times, limit_ms: u64) -> Option<String> {
    let (median, p99, worst) = (times.percentile(50)?, times.percentile(99)?, times.worst()?);
    let margin = match limit_ms as f64 * 1000.0 / worst.max(1) as f64 {
        ..=1.0 => "none".to_owned(),
        margin @ ..10.0 => format!("{margin:.1}×"),
        10_000.0.. => ">9999×".to_owned(),
        margin => format!("{margin:.0}×"),
    };
    let (count, limit) = (times.count().to_string(), format!("{limit_ms} ms"));
    let cells = [count, duration(median), duration(p99), duration(worst), limit, margin];
    Some(row(label, cells, &printable(times.worst_case()?)))
}

fn row(label: &str, cells: [String; 6], case: &str) -> String {
    format!("{label:<11}{}  {case}\n", cells.map(|cell| format!(" {cell:>8}")).concat())
}

fn comparison(tally: &Tally) -> String {
    let mut text = format!("the verdicts differ on {}\n", counted(tally.differing(), "case"));
    let (summaries, scores) = (tally.summaries(), tally.score_ratios());
    for ((time, finding), later) in tally.ratios().zip(tally.findings()).zip(1..) {
        text += &format!("\nbot {} against bot 1\n", later + 1);
        if let Some(Some(scores)) = scores.get(later - 1) {
            let ScoreRatio { pairs, better, worse, .. } = scores;
            let same = pairs - better - worse;
            text += &format!("cases        {better} better, {worse} worse, {same} the same\n");
            text += &(changes("gained most", &scores.gained) + &changes("lost most", &scores.lost));
        }
        // Without scores, the sentence has the time ratio.
        if let Some(time) = time.filter(|_| !scores.is_empty()) {
            text += &format!("processor    {time}\n");
        }
        let start_up = |bot: usize| summaries[bot].first_turn.percentile(50).map(duration);
        if let Some((own, first)) = start_up(later).zip(start_up(0)) {
            text += &format!("start-up     {own} against {first}, as the median first turn\n");
        }
        text += &format!("{BOLD}{}{BOLD:#}\n", finding.sentence);
    }
    text + "\n"
}

fn changes(label: &str, changes: &[Change]) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    let line = |(change, label): (&Change, &str)| {
        format!("{label:<13}{:<12} {change}\n", printable(&change.name))
    };
    changes.iter().zip(labels).map(line).collect()
}
