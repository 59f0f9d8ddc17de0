//! A checker, an interactor or a host: a tool, called and understood by its convention.

use std::path::Path;

use super::case::Case;
use super::convention::{Call, Convention, Says};
use super::exception::is_uncaught;
use super::exhibits::{head, joined, tail};
use super::program::Program;
use super::settings::Settings;
use super::tool::Tool;
use super::wiring::Ended;
use crate::engine::problem::Score;
use crate::engine::stop::Halt;

const PLACEHOLDERS: [&str; 6] =
    ["{input}", "{output}", "{answer}", "{feedback}", "{bot}", "{seed}"];

/// Who rules on a bot.
#[derive(Debug)]
pub(super) enum Judges {
    /// On its output, once it has ended. With none, tokens are compared.
    Checkers(Vec<Judge>),
    /// As it runs, and perhaps checkers afterwards.
    Interactor(Judge, Vec<Judge>),
    Host(Judge),
}

#[derive(Debug)]
pub(super) struct Judge {
    pub tool: Tool,
    pub call: &'static Call,
    convention: &'static Convention,
}

/// What a judge said of an answer.
#[derive(Debug)]
pub(super) struct Word {
    pub says: Says,
    pub words: String,
    pub score: Option<Score>,
}

impl Judges {
    /// The error is about the settings.
    pub fn of(settings: &Settings) -> Result<Judges, String> {
        let Settings { checkers, interactor, host, convention, .. } = settings;
        let name = convention.name;
        if convention.duels.is_some() {
            return Err(format!("the {name} convention is for two bots; use `stickler duel`"));
        }
        let judge = |role, program: &Program, call: &'static Option<Call>| {
            let call =
                call.as_ref().ok_or_else(|| format!("the {name} convention has no {role}"))?;
            let tool = settings.tool(role, program).or_given(&PLACEHOLDERS, call.arguments);
            if tool.takes("{bot}") != (role == "host") {
                Err("a host, and only a host, names {bot}, as in -f {input} {bot}")?;
            }
            Ok::<_, String>(Judge { tool, call, convention })
        };
        let checkers = checkers.iter().map(|it| judge("checker", it, &convention.checker));
        let checkers = checkers.collect::<Result<Vec<_>, _>>()?;
        Ok(match (interactor, host) {
            (None, None) => Judges::Checkers(checkers),
            (Some(interactor), None) if checkers.is_empty() || convention.checks_after_talk => {
                let interactor = judge("interactor", interactor, &convention.interactor)?;
                Judges::Interactor(interactor, checkers)
            }
            (None, Some(host)) if checkers.is_empty() => {
                Judges::Host(judge("host", host, &convention.host)?)
            }
            _ => Err("set one of checker, interactor and host; only testlib has a checker after \
                      an interactor")?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Judge> {
        let (first, checkers) = match self {
            Judges::Checkers(checkers) => (None, &checkers[..]),
            Judges::Interactor(interactor, checkers) => (Some(interactor), &checkers[..]),
            Judges::Host(host) => (Some(host), &[][..]),
        };
        first.into_iter().chain(checkers)
    }

    pub fn are_interactive(&self) -> bool {
        !matches!(self, Judges::Checkers(_))
    }

    /// Whether there are none, so that tokens are compared.
    pub fn are_none(&self) -> bool {
        self.all().next().is_none()
    }

    /// Whether an output is held against an answer.
    pub fn need_answers(&self) -> bool {
        self.are_none() || !self.are_interactive() && self.take("{answer}")
    }

    /// Whether any of them is given this placeholder's file.
    pub fn take(&self, placeholder: &str) -> bool {
        self.all()
            .any(|judge| judge.tool.takes(placeholder) || judge.call.stdin == Some(placeholder))
    }
}

impl Judge {
    /// `None` if it has failed.
    fn says(&self, ended: &Ended) -> Option<Says> {
        let code = ended.code().filter(|_| ended.breach.is_none())?;
        if code != 0 && is_uncaught(&ended.stderr) {
            return None;
        }
        let is_said = |phrase| ended.stderr.lines().any(|line| line.starts_with(phrase));
        let by_phrase = self.convention.phrases.iter().find(|(phrase, _)| is_said(*phrase));
        let by_status = self.call.statuses.iter().find(|(status, _)| *status == code);
        by_phrase.map(|said| said.1).or(by_status.map(|said| said.1))
    }

    /// Whether its end, as far as it shows there, leaves the bot nothing to win.
    pub fn rejects(&self, ended: &Ended) -> bool {
        let is_zero = |score: &str| self.convention.zero_rejects && score == "0";
        self.says(ended) != Some(Says::Accepted)
            || self.score_in(&ended.stderr).is_some_and(is_zero)
    }

    fn score_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let before = self.convention.score_after?;
        text.lines()
            .rev()
            .find_map(|line| line.trim().strip_prefix(before)?.split_whitespace().next())
    }

    /// What it said on `case`, having worked in `folder`. `stdout` is given if that holds its words.
    pub fn word(
        &self,
        ended: &Ended,
        stdout: Option<&Path>,
        folder: &Path,
        case: &Case,
    ) -> Result<Word, Halt> {
        let stdout = stdout.map(tail).unwrap_or_default();
        let feedback = |name| {
            if self.convention.leaves_feedback { head(&folder.join(name)) } else { String::new() }
        };
        let parts =
            [&feedback("judgemessage.txt"), &feedback("teammessage.txt"), &stdout, &ended.stderr];
        let words = joined(parts.map(String::as_str), "\n");
        let mut says = self.says(ended).ok_or_else(|| self.tool.failure(ended, &words, case))?;
        if says != Says::Accepted {
            return Ok(Word { says, words, score: None });
        }
        let broke = |what: &str| self.tool.breakdown(what, &words, Some(case));
        let number = |text: &str| match text.trim() {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|()| broke("gave a score that is no number")),
        };
        let worth = |share: Score| Score::real(share.value() * case.options.worth.unwrap_or(1.0));
        let share = number(&feedback("score_multiplier.txt"))?.and_then(worth);
        let stated = self.score_in(&stdout).or(self.score_in(&ended.stderr)).unwrap_or_default();
        // testlib's `quitpi` gives free text in place of points.
        let stated = match stated.strip_prefix("points_info=") {
            Some(info) if info.parse::<Score>().is_ok() => info,
            Some(_) if case.options.has_points => {
                return Err(broke(
                    "gave points_info that is no number, which is not supported where tests have points,",
                ));
            }
            Some(_) => "",
            None => stated,
        };
        let mut score = number(stated)?.or(number(&feedback("score.txt"))?).or(share);
        match (case.options.worth, score.as_ref().map(Score::value)) {
            // An earlier pass need not give one.
            (Some(f64::INFINITY), None) if !folder.join("nextpass.in").exists() => {
                return Err(broke("wrote no score.txt, though the group has no max_score"));
            }
            (Some(most), Some(score)) if !(0.0..=most + 1e-6).contains(&score) => {
                return Err(broke(&format!("gave the score {score}, outside 0 to {most},")));
            }
            _ => {}
        }
        if self.convention.zero_rejects
            && score.as_ref().ok_or_else(|| broke("gave no score"))?.value() == 0.0
        {
            (says, score) = (Says::Wrong, None);
        }
        Ok(Word { says, words, score })
    }
}
