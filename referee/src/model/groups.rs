//! A package's rules for making one score out of its cases, as data that results can carry.
//!
//! A group grades its members in order, and is itself a member of the group above it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::score::Score;

/// For each case that was played: whether it passed, and the judge's score if it gave one.
pub type Marks = BTreeMap<String, (bool, Option<f64>)>;

/// Cases and smaller groups that are scored together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// Such as `secret/small`.
    pub name: String,
    /// In the order in which they are graded.
    pub members: Vec<Member>,
    /// How the members' scores are combined.
    pub scoring: Scoring,
    /// Which members must pass for the group to pass.
    pub passing: Passing,
    /// Whether the members after the first failure are skipped.
    pub breaks: bool,
    /// Whether only the last graded member counts. This leaves out the samples before it.
    pub last_only: bool,
    /// The score of a case that passes, unless the judge gives one; by default 0.
    pub accept_score: Option<Score>,
    /// If set, a case earns `accept_score` times the judge's score divided by this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub full_score: Option<Score>,
    /// The score of a case that fails; by default 0.
    pub reject_score: Option<Score>,
    /// Earlier groups in which every case must pass, or this one scores 0.
    pub requires: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Member {
    /// A case, by its name.
    Case(String),
    Group(Group),
}

/// How the scores of a group's members are combined.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    Sum,
    Avg,
    Min,
    Max,
    /// The group's `accept_score` times the least share that a case earned, or 0 if one fails.
    PassFail,
}

/// Which of a group's members must pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Passing {
    #[default]
    All,
    Any,
    None,
}

/// The result of a group, or of one case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grade {
    /// Whether the rules accept it.
    pub passed: bool,
    pub score: f64,
    /// The least share of its points that a case in it earned; 0 if one failed.
    share: f64,
}

impl Group {
    /// The grades of this group and the groups below it, by name. A group is left out if it was not
    /// reached, or depends on a case that was not played.
    pub fn grades(&self, marks: &Marks) -> BTreeMap<&str, Grade> {
        let mut grades = BTreeMap::new();
        self.grade(marks, &mut grades);
        // Under legacy Kattis rules, a rejected run scores 0. Only those rules give the top group
        // an `accept_score`, so stored results show which rules apply.
        let is_legacy = self.accept_score.is_some();
        if let Some(total) = grades.get_mut("").filter(|it| is_legacy && !it.passed) {
            total.score = 0.0;
        }
        // Rounds off floating-point error.
        for grade in grades.values_mut().filter(|grade| grade.score.abs() < 1e6) {
            grade.score = (grade.score * 1e9).round() / 1e9;
        }
        grades
    }

    fn grade<'a>(&'a self, marks: &Marks, grades: &mut BTreeMap<&'a str, Grade>) -> Option<Grade> {
        let value = |score: &Option<Score>| score.as_ref().map_or(0.0, Score::value);
        let mut grade = Grade { passed: true, score: 0.0, share: 1.0 };
        for name in &self.requires {
            grade.passed &= grades.get(name.as_str())?.share > 0.0;
        }
        let mut parts = Vec::new();
        for member in self.members.iter().filter(|_| grade.passed) {
            parts.push(match member {
                Member::Group(group) => group.grade(marks, grades),
                Member::Case(name) => marks.get(name).map(|&(passed, given)| {
                    let (worth, full) = (value(&self.accept_score), value(&self.full_score));
                    let (score, share) = match given {
                        _ if !passed => (value(&self.reject_score), 0.0),
                        Some(given) if full > 0.0 => (worth * given / full, given / full),
                        _ => (given.unwrap_or(worth), 1.0),
                    };
                    Grade { passed, score, share }
                }),
            });
            if self.breaks && parts.last().copied().flatten().is_some_and(|part| !part.passed) {
                break;
            }
        }
        let first = if self.last_only { parts.len().saturating_sub(1) } else { 0 };
        let parts: Vec<Grade> = parts.into_iter().skip(first).collect::<Option<_>>()?;
        let scores = parts.iter().map(|part| part.score);
        grade.share = parts.iter().map(|part| part.share).fold(f64::from(grade.passed), f64::min);
        if !parts.is_empty() {
            grade.score = match self.scoring {
                Scoring::Sum => scores.sum(),
                Scoring::Avg => scores.sum::<f64>() / parts.len() as f64,
                Scoring::Min => scores.fold(f64::INFINITY, f64::min),
                Scoring::Max => scores.fold(f64::NEG_INFINITY, f64::max),
                Scoring::PassFail => value(&self.accept_score) * grade.share,
            };
            grade.passed = match self.passing {
                Passing::All => parts.iter().all(|part| part.passed),
                Passing::Any => parts.iter().any(|part| part.passed),
                Passing::None => true,
            };
        }
        grades.insert(&self.name, grade);
        Some(grade)
    }
}
