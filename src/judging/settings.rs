//! A folder's settings as flags, made from the table of its keys.

use clap::{Arg, ArgMatches, Command};
use stickler_referee::folder::KEYS;

/// Flags that games have too, or that only `ship` has, and which are declared there.
const ELSEWHERE: [&str; 4] = ["size", "memory-mb", "site", "send-seed"];

const OF_A_DUEL: [&str; 5] = ["interactor", "host", "convention", "time-ms", "send-seed"];

/// The `(key, value)` of each that was given.
#[derive(Default)]
pub struct SettingFlags<const DUEL: bool = false>(pub Vec<(String, String)>);

impl SettingFlags {
    pub const HEADING: &str = "Folders only";

    /// What the table says of `key`, for a flag that is declared elsewhere.
    pub fn help(key: &str) -> &'static str {
        KEYS.iter().find(|row| row.0 == key).map_or("", |row| row.2)
    }

    /// Fails if any was given, since a built-in game has its own judge and limits.
    pub fn refuse_for(&self, game: &str) -> anyhow::Result<()> {
        match self.0.first() {
            Some((key, _)) => anyhow::bail!(
                "--{key} is an option of folders; {game} has its own judge, cases and limits"
            ),
            None => Ok(()),
        }
    }
}

fn keys(is_duel: bool) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    KEYS.into_iter().filter(move |(key, ..)| {
        if is_duel { OF_A_DUEL.contains(key) } else { !ELSEWHERE.contains(key) }
    })
}

impl<const DUEL: bool> clap::Args for SettingFlags<DUEL> {
    fn augment_args(command: Command) -> Command {
        command.args(keys(DUEL).map(|(key, value, help)| {
            let flag = Arg::new(key).long(key).value_name(value).help(help);
            let flag = flag.help_heading(SettingFlags::HEADING);
            match value {
                "BOOL" => flag.num_args(0..=1).require_equals(true).default_missing_value("true"),
                _ => flag,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const DUEL: bool> clap::FromArgMatches for SettingFlags<DUEL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(key, ..): (&str, _, _)| {
            Some((key.to_owned(), matches.get_one::<String>(key)?.clone()))
        };
        Ok(SettingFlags(keys(DUEL).filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
