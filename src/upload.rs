//! What `bundle` and `ship` share: choosing a bot's project, and bundling it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use stickler_bundler::{
    Bundle, CHARACTER_LIMIT, Edition, Embedded, Error, Layout, Project, Selection,
};
use stickler_referee::interrupt;
use stickler_referee::text::printable;

use crate::console;
use crate::game::GameName;
use crate::status::Status;

/// The files of games/ and bot/, as `(path, text)`.
const BOT_SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bot_sources.rs"));

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectArgs {
    /// The bot's Cargo.toml [default: that of the project around the current folder]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The package, in a workspace
    #[arg(short, long)]
    package: Option<String>,
    /// The binary, if there are several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Features to turn on, separated by commas or spaces
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
    /// Take the game's built-in bot, even inside a cargo project
    #[arg(long, conflicts_with_all = ["manifest_path", "package", "bin"])]
    #[arg(conflicts_with_all = ["features", "no_default_features"])]
    builtin: bool,
    /// Drop comments and needless spaces
    #[arg(long)]
    minify: bool,
    /// The most characters that the file may have
    #[arg(long, value_name = "N", default_value_t = CHARACTER_LIMIT)]
    pub limit: usize,
}

/// The project of the chosen bot.
pub struct Bot {
    pub project: Project,
    /// Whether it is one of Stickler's own.
    pub builtin: bool,
}

impl Bot {
    /// Fails if writing to `output` would destroy one of the files that were bundled.
    pub fn protect(&self, output: &Path) -> anyhow::Result<()> {
        let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
        let is_target = |input: &PathBuf| fs::canonicalize(input).is_ok_and(|path| path == target);
        if self.project.inputs().iter().any(is_target) {
            bail!("{} is one of the bot's own files; write the bundle elsewhere", output.display());
        }
        Ok(())
    }
}

impl ProjectArgs {
    /// Finds the bot that these arguments mean, and says which it is.
    pub fn choose(&self, game: Option<GameName>) -> anyhow::Result<Bot> {
        if let Some(manifest) = self.manifest()? {
            let project = Project::open(&Selection {
                manifest: manifest.clone(),
                package: self.package.clone(),
                binary: self.bin.clone(),
                features: self.features.clone(),
                no_default_features: self.no_default_features,
            })?;
            let (binary, package, path) = (project.binary(), project.package(), manifest.display());
            note!("bot: {}", printable(&format!("binary {binary} of package {package} in {path}")));
            return Ok(Bot { project, builtin: false });
        }
        let game = game.context(
            "name a game (tetrasticks, tetris or 1010) for its built-in bot, or give your own \
             bot's project with --manifest-path",
        )?;
        note!("bot: the built-in {} bot", game.name());
        Ok(Bot { project: builtin(game), builtin: true })
    }

    /// Bundles a bot, prints the warnings and the size, and fails if it is over the limit.
    pub fn bundle(&self, bot: &Bot) -> anyhow::Result<Bundle> {
        let mut bundle =
            flatten(&bot.project, if self.minify { Layout::Minified } else { Layout::Readable })?;
        // Nobody but us can shorten a built-in bot, so it sheds what it has to.
        for (layout, how) in
            [(Layout::Terse, "without most comments"), (Layout::Minified, "minified")]
        {
            if bot.builtin && bundle.characters() > self.limit.max(CHARACTER_LIMIT) {
                note!("{} characters is too long; bundling it {how}", bundle.characters());
                bundle = flatten(&bot.project, layout)?;
            }
        }
        bundle.warnings().iter().for_each(console::warn);
        bundle.check_size(self.limit)?;
        let (size, edition) = (bundle.characters(), bundle.edition());
        note!("size: {size} of {} characters, edition {edition}", self.limit);
        Ok(bundle)
    }

    /// The manifest to bundle from; `None` stands for the built-in bot.
    pub fn manifest(&self) -> anyhow::Result<Option<PathBuf>> {
        if self.builtin || self.manifest_path.is_some() {
            return Ok(self.manifest_path.clone());
        }
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let around =
            here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file());
        let selects = self.package.is_some() || self.bin.is_some() || !self.features.is_empty();
        if around.is_none() && selects {
            bail!(
                "there is no Cargo.toml here or above, and a built-in bot has no packages, \
                 binaries or features to choose from"
            );
        }
        Ok(around.filter(|manifest| selects || !is_sticklers(manifest)))
    }
}

/// Makes a bundle's failed check status 1. Any other error stays an error, and so status 2.
pub fn settle(outcome: anyhow::Result<Status>) -> anyhow::Result<Status> {
    match outcome {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Check(_))) => {
            console::fail(&error);
            Ok(Status::Failure)
        }
        other => other,
    }
}

/// Bundles a project. That leaves nothing to clean up, so Ctrl-C ends the process at once.
fn flatten(project: &Project, layout: Layout) -> Result<Bundle, Error> {
    let (working, finished) = mpsc::channel::<()>();
    thread::spawn(move || {
        while finished.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            if interrupt::requested() {
                std::process::exit(Status::Interrupted as i32);
            }
        }
    });
    let bundle = project.bundle(layout);
    drop(working);
    bundle
}

fn builtin(game: GameName) -> Project {
    let libraries = [
        Embedded { package: "stickler-games", root: "games/src/lib.rs" },
        Embedded { package: "stickler-bot", root: "bot/src/lib.rs" },
    ];
    let root = format!("bot/src/bin/{}.rs", game.binary());
    let binary = Embedded { package: "stickler-bot", root: &root };
    Project::embedded(&libraries, binary, Edition::E2021, BOT_SOURCES)
}

/// Whether a manifest is that of a package in Stickler's own checkout.
fn is_sticklers(manifest: &Path) -> bool {
    let has_line = |path: &Path, start: &str| {
        fs::read_to_string(path).is_ok_and(|text| text.lines().any(|line| line.starts_with(start)))
    };
    let is_checkout =
        |folder: &Path| has_line(&folder.join("bot/Cargo.toml"), "links = \"stickler-bot\"");
    has_line(manifest, "name = \"stickler") && manifest.ancestors().skip(1).take(2).any(is_checkout)
}
