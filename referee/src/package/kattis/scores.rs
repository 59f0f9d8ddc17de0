//! The groups of a scoring problem, by the legacy rules or by those of 2025-09.

use std::collections::BTreeMap;

use super::data::Node;
use super::reader::Reader;
use crate::io::{InputError, refusal};
use crate::model::{Goal, Group, Member, Passing, Score, Scoring};
use crate::package::contents::named_group;

const GRADER_FLAGS: &str = "sum avg min max worst_error no_errors first_error always_accept ignore_sample accept_if_any_accepted";

/// The maximum score of each case that has a score of its own.
type Worths = BTreeMap<String, f64>;

impl Reader<'_> {
    pub(super) fn groups(&mut self, data: &Node) -> Result<Worths, InputError> {
        let (package, mut worths) = (&mut self.package, Worths::new());
        // With `break`, a failed sample ends the run, and its verdict is then the only one.
        let has_flag = data.keys.words("grader_flags")?.contains(&"ignore_sample".into());
        package.ignores_samples = has_flag && data.keys.words("on_reject")? == ["continue"];
        let Some(goal) = self.settings.goal else { return Ok(worths) };
        let has_new_keys = |it: &Node| it.own.has("max_score") || it.own.has("score_aggregation");
        let mut upper = data.children().iter().flat_map(|it| it.children().iter().chain([it]));
        let is_mixed = data.holds("testdata.yaml") && !upper.any(has_new_keys);
        if self.is_legacy || is_mixed {
            let range = data.keys.words("range")?;
            let best = if goal == Goal::Max { range.last() } else { range.first() };
            package.best_score =
                best.and_then(|it| it.parse().ok()).filter(|it| f64::is_finite(*it));
            package.groups = Some(legacy_group(data)?);
            return Ok(worths);
        }
        let named = |name| data.children().iter().find(|node| node.name == name);
        let samples = named_group("sample", named("sample").map(cases).unwrap_or_default());
        let mut members = vec![Member::Group(Group { scoring: Scoring::PassFail, ..samples })];
        if let Some(secret) = named("secret") {
            package.best_score = max_score(secret)?;
            let secret = modern_group(secret, &mut vec!["sample".into()], &mut worths)?;
            members.push(Member::Group(secret));
        }
        package.groups = Some(Group { last_only: true, ..named_group("", members) });
        Ok(worths)
    }
}

fn legacy_group(node: &Node) -> Result<Group, InputError> {
    let (keys, flags) = (&node.keys, node.keys.choices("grader_flags", GRADER_FLAGS)?);
    let mut group = Group {
        name: node.name.clone(),
        breaks: keys.choices("on_reject", "break continue")? != ["continue"],
        last_only: node.name.is_empty() && flags.contains(&"ignore_sample"),
        accept_score: Score::real(keys.number("accept_score")?.unwrap_or(1.0)),
        reject_score: keys.number("reject_score")?.and_then(Score::real),
        ..Group::default()
    };
    for flag in &flags {
        match *flag {
            "sum" => group.scoring = Scoring::Sum,
            "avg" => group.scoring = Scoring::Avg,
            "min" => group.scoring = Scoring::Min,
            "max" => group.scoring = Scoring::Max,
            "always_accept" => group.passing = Passing::None,
            "ignore_sample" | "accept_if_any_accepted" => {}
            _ => group.passing = Passing::All,
        }
    }
    if group.passing == Passing::All && flags.contains(&"accept_if_any_accepted") {
        group.passing = Passing::Any;
    }
    for child in node.children().iter().filter(|child| !child.cases().is_empty()) {
        group.members.push(match child.below {
            None => Member::Case(child.name.clone()),
            Some(_) => Member::Group(legacy_group(child)?),
        });
    }
    Ok(group)
}

/// `secret` or one of its groups, by the 2025-09 rules. `earlier` names the groups it may require.
fn modern_group(
    node: &Node,
    earlier: &mut Vec<String>,
    worths: &mut Worths,
) -> Result<Group, InputError> {
    let (own, is_secret, most) = (&node.own, node.name == "secret", max_score(node)?);
    let scoring = match own.choices("score_aggregation", "pass-fail sum min")?.pop() {
        Some("min") => Scoring::Min,
        Some("sum") => Scoring::Sum,
        None if is_secret => Scoring::Sum,
        _ => Scoring::PassFail,
    };
    let requires = own.words("require_pass")?;
    if let Some(unknown) = requires.iter().find(|name| !earlier.contains(name)) {
        let cause = format!("names {unknown}, which is no earlier group");
        return Err(own.error("require_pass", cause));
    }
    if scoring == Scoring::PassFail && most.is_none() {
        let cause = "is a pass-fail group, so its test_group.yaml needs a max_score";
        return Err(refusal(&node.path, cause));
    }
    let mut group = Group {
        name: node.name.clone(),
        scoring,
        passing: if scoring == Scoring::Sum { Passing::Any } else { Passing::All },
        requires,
        accept_score: most.and_then(Score::real),
        ..Group::default()
    };
    let is_group = |child: &Node| child.holds("test_group.yaml") || child.holds("testdata.yaml");
    if is_secret && node.children().iter().any(is_group) {
        for child in node.children() {
            if child.below.is_none() {
                return Err(refusal(&child.path, "is in no group, though data/secret has groups"));
            }
            group.members.push(Member::Group(modern_group(child, earlier, worths)?));
            earlier.push(child.name.clone());
        }
        return Ok(group);
    }
    group.members = cases(node);
    if scoring != Scoring::PassFail {
        let shares = if scoring == Scoring::Sum { group.members.len() } else { 1 };
        let worth = most.map_or(f64::INFINITY, |most| most / shares as f64);
        worths.extend(node.cases().iter().map(|case| (case.name.clone(), worth)));
        group.accept_score = Score::real(worth);
    }
    Ok(group)
}

/// The group's maximum score; `None` if it is unbounded.
fn max_score(node: &Node) -> Result<Option<f64>, InputError> {
    match node.own.text("max_score")?.as_deref() {
        Some("unbounded") => Ok(None),
        None => Ok((node.name == "secret").then_some(100.0)),
        Some(_) => node.own.number("max_score"),
    }
}

fn cases(node: &Node) -> Vec<Member> {
    node.cases().iter().map(|case| Member::Case(case.name.clone())).collect()
}
