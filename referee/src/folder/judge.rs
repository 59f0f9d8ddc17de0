//! A problem's checkers, interactor or host, each called and interpreted by a convention.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::excerpts::joined;
use crate::build::{Program, Tool, is_uncaught};
use crate::io::{InputError, digest_of, head, refusal, tail};
use crate::model::{Halt, Score};
use crate::package::{Call, Case, Comparison, Convention, Package, Says, Settings};
use crate::process::{Ended, Scratches};

const NO_GOAL: &str = "its judge gives scores; say which are better with --goal max or --goal min";
const PLACEHOLDERS: [&str; 6] =
    ["{input}", "{output}", "{answer}", "{feedback}", "{bot}", "{seed}"];

/// The programs that rule on a bot. With none, outputs are compared with the answers.
#[derive(Debug)]
pub(super) struct Judges {
    pub package: Arc<Package>,
    /// At most one of these two is set.
    pub interactor: Option<JudgeTool>,
    pub host: Option<JudgeTool>,
    /// All must accept the output, once the bot has ended.
    pub checkers: Vec<JudgeTool>,
    pub visualiser: Option<Tool>,
    /// For matches without a judge.
    scratches: Scratches,
}

#[derive(Debug)]
pub(super) struct JudgeTool {
    pub tool: Tool,
    pub call: &'static Call,
    convention: &'static Convention,
}

#[derive(Debug)]
pub(super) struct Opinion {
    pub says: Says,
    pub words: String,
    pub score: Option<Score>,
}

impl Judges {
    /// Checks that the settings fit together, and builds the judges.
    pub fn of(package: Arc<Package>) -> Result<Judges, Halt> {
        let settings @ Settings { checkers, interactor, host, convention, .. } = &package.settings;
        let (name, refuse) = (convention.name, |cause: &str| refusal(&package.path, cause));
        if convention.duels.is_some() {
            Err(refuse(&format!("the {name} convention is for two bots; use `stickler duel`")))?;
        }
        let can_check = host.is_none() && (interactor.is_none() || convention.checks_after_talk);
        if host.is_some() && interactor.is_some() || !checkers.is_empty() && !can_check {
            let rule = "only testlib has a checker after an interactor";
            Err(refuse(&format!("set one of checker, interactor and host; {rule}")))?;
        }
        let judge = |role, program: &Program, call: &'static Option<Call>| {
            let unsupported = || refuse(&format!("the {name} convention has no {role}"));
            let call = call.as_ref().ok_or_else(unsupported)?;
            let tool =
                settings.tool(role, program).with_default_arguments(&PLACEHOLDERS, call.arguments);
            if tool.takes("{bot}") != (role == "host") {
                return Err(refuse("a host, and only a host, names {bot}, as in -f {input} {bot}"));
            }
            Ok(JudgeTool { tool, call, convention })
        };
        let optional =
            |role, it: &Option<Program>, call| it.as_ref().map(|it| judge(role, it, call));
        let checker = |program| judge("checker", program, &convention.checker);
        let judges = Judges {
            interactor: optional("interactor", interactor, &convention.interactor).transpose()?,
            host: optional("host", host, &convention.host).transpose()?,
            checkers: checkers.iter().map(checker).try_collect()?,
            visualiser: settings.visualiser.as_ref().map(|it| settings.tool("visualiser", it)),
            scratches: Scratches::default(),
            package: package.clone(),
        };
        if convention.zero_rejects {
            judges.counted(None)?;
        }
        judges.all().try_for_each(|judge| judge.tool.built().map(drop))?;
        Ok(judges)
    }

    pub fn all(&self) -> impl Iterator<Item = &JudgeTool> {
        self.interactor.iter().chain(&self.host).chain(&self.checkers)
    }

    /// The folders that matches are played in.
    pub fn scratches(&self) -> &Scratches {
        self.all().next().map_or(&self.scratches, |judge| &judge.tool.scratches)
    }

    pub fn are_interactive(&self) -> bool {
        self.interactor.is_some() || self.host.is_some()
    }

    pub fn are_none(&self) -> bool {
        self.all().next().is_none()
    }

    /// Whether judging needs an answer file.
    pub fn need_answers(&self) -> bool {
        self.are_none() || !self.are_interactive() && self.take("{answer}")
    }

    /// Whether the judge generates its own cases.
    pub fn need_no_input(&self) -> bool {
        self.are_interactive() && !self.take("{input}")
    }

    /// Whether any judge is given this placeholder's file.
    pub fn take(&self, placeholder: &str) -> bool {
        self.all().any(|it| it.tool.takes(placeholder) || it.call.stdin == Some(placeholder))
    }

    /// A judge's score, if scores count here. A score without a goal is meaningless, so it fails.
    pub fn counted(&self, score: Option<Score>) -> Result<Option<Score>, InputError> {
        let Package { settings, cases, path, .. } = &*self.package;
        match settings.goal {
            Some(_) => Ok(score),
            // A package says whether it is scored, and some validators write a score regardless.
            None if cases.is_some() && settings.convention.leaves_feedback => Ok(None),
            None => Err(refusal(path, NO_GOAL)),
        }
    }

    /// Describes how outputs are judged.
    pub fn description(&self) -> String {
        let settings = &self.package.settings;
        let compared = "outputs are compared with the answers";
        let names = self.all().map(|judge| judge.tool.name()).join(", then ");
        match settings.tolerance {
            _ if !self.are_none() => {
                format!("{names}, by the {} convention", settings.convention.name)
            }
            Some(tolerance) => format!("{compared}, numbers within {tolerance:e}"),
            None => compared.to_owned(),
        }
    }

    /// A digest of the judges' files and arguments, and of each way in which outputs are compared.
    pub fn digest(&self) -> Result<String, Halt> {
        let judges: Vec<_> = self.all().map(|judge| judge.tool.digest()).try_collect()?;
        let settings @ Settings { convention, output_bytes, input_file, output_file, .. } =
            &self.package.settings;
        let options = self.package.cases().iter().map(|case| &case.options);
        let ways = BTreeSet::from_iter(options.chain([&self.package.options]).map(|options| {
            let Comparison { ignores_case, blanks, absolute, relative, .. } =
                settings.comparison(options);
            let arguments = (&options.judge_arguments, &options.checker_arguments);
            json!([ignores_case, blanks as u8, absolute, relative, arguments]).to_string()
        }));
        let all = json!([judges, ways, convention.name, output_bytes, input_file, output_file]);
        Ok(digest_of(all.to_string().as_bytes())?)
    }
}

impl JudgeTool {
    /// What its exit status and stderr say of the answer; `None` if the judge has failed.
    fn says(&self, ended: &Ended) -> Option<Says> {
        let code = ended.code().filter(|_| ended.breach.is_none())?;
        if code != 0 && is_uncaught(&ended.stderr) {
            return None;
        }
        let is_printed = |phrase| ended.stderr.lines().any(|line| line.starts_with(phrase));
        let by_phrase = self.convention.phrases.iter().find(|(phrase, _)| is_printed(*phrase));
        let by_status = self.call.statuses.iter().find(|(status, _)| *status == code);
        by_phrase.map(|said| said.1).or(by_status.map(|said| said.1))
    }

    /// Whether the judge's exit status or stderr already shows that the bot will not be accepted.
    pub fn rejects(&self, ended: &Ended) -> bool {
        let is_zero = |score: &str| self.convention.zero_rejects && score == "0";
        self.says(ended) != Some(Says::Accepted)
            || self.score_in(&ended.stderr).is_some_and(is_zero)
    }

    fn score_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let before = self.convention.score_after?;
        let mut lines = text.lines().rev();
        lines.find_map(|line| line.trim().strip_prefix(before)?.split_whitespace().next())
    }

    /// Reads the verdict and score on `case` of a judge that ran in `folder`. `stdout` is given if
    /// the judge's message is there.
    pub fn opinion(
        &self,
        ended: &Ended,
        stdout: Option<&Path>,
        folder: &Path,
        case: &Case,
    ) -> Result<Opinion, Halt> {
        let stdout = stdout.map(tail).unwrap_or_default();
        let feedback = |name| {
            if self.convention.leaves_feedback { head(&folder.join(name)) } else { String::new() }
        };
        let [for_judges, for_team] = ["judgemessage.txt", "teammessage.txt"].map(feedback);
        let words = joined([&*for_judges, &for_team, &stdout, &ended.stderr], "\n");
        let fail = |what: &str| self.tool.breakdown(what, &words);
        let mut says = self.says(ended).ok_or_else(|| fail(&self.tool.ending(ended)))?;
        if says != Says::Accepted {
            return Ok(Opinion { says, words, score: None });
        }
        let number = |text: &str| match text.trim() {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|()| fail("gave a score that is no number")),
        };
        let worth = |share: Score| Score::real(share.value() * case.options.worth.unwrap_or(1.0));
        let share = number(&feedback("score_multiplier.txt"))?.and_then(worth);
        let stated = self.score_in(&stdout).or(self.score_in(&ended.stderr)).unwrap_or_default();
        // testlib's `quitpi` gives free text in place of points.
        let stated = match stated.strip_prefix("points_info=") {
            Some(info) if info.parse::<Score>().is_ok() => info,
            Some(_) if case.options.has_points => {
                Err(fail("gave points_info that is no number, though the tests have points,"))?
            }
            Some(_) => "",
            None => stated,
        };
        let mut score = number(stated)?.or(number(&feedback("score.txt"))?).or(share);
        match (case.options.worth, score.as_ref().map(Score::value)) {
            // Only the last pass must give a score.
            (Some(f64::INFINITY), None) if !folder.join("nextpass.in").exists() => {
                return Err(fail("wrote no score.txt, though the group has no max_score"));
            }
            (Some(most), Some(score)) if !(0.0..=most + 1e-6).contains(&score) => {
                return Err(fail(&format!("gave the score {score}, outside 0 to {most},")));
            }
            _ => {}
        }
        let no_score = || fail("gave no score");
        if self.convention.zero_rejects && score.as_ref().ok_or_else(no_score)?.value() == 0.0 {
            (says, score) = (Says::Wrong, None);
        }
        Ok(Opinion { says, words, score })
    }
}
