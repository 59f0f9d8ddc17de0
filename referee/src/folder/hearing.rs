//! One case of a folder, played to its ruling.
//!
//! | Wiring | The first of these that holds is the ruling |
//! |---|---|
//! | checker | a limit; a bad exit; the checker's word |
//! | interactor | the judge's failure; a rejection while the bot still ran; a limit; a bad exit; the judge's word |
//! | host | a limit; a bad exit that was not the host's doing; the host's word |

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::Duration;

use super::case::Case;
use super::convention::Says;
use super::exception::is_uncaught;
use super::exhibits::{around, end_of, exhibit, joined, told};
use super::fault::fault_of;
use super::judge::{Judge, Judges, Word};
use super::program::Program;
use super::scratch::Scratch;
use super::tool::{halt, value};
use super::wiring::{self, Breach, Budget, Ended, Launch, Seats, Speaker};
use super::{Folder, refusal};
use crate::engine::problem::{Exhibit, Outcome, Ruling, Silence, Terms};
use crate::engine::stop::Halt;
use crate::engine::verdict::{Fault, Verdict};
use crate::io::files::{Held, stamp};
use crate::io::text::printable;

/// The most of a judge's words that stand in a ruling's one line.
const DETAIL_CHARS: usize = 300;

pub(super) struct Hearing<'a> {
    folder: &'a Folder,
    terms: Terms<'a>,
    case: &'a Case,
    scratch: &'a Scratch,
    /// Whether an interactor's talk passes through us, to be recorded.
    relay: bool,
    /// That of this pass.
    input: Option<PathBuf>,
    ruling: Ruling,
    peak_kb: Option<u64>,
}

impl<'a> Hearing<'a> {
    pub fn play(
        folder: &'a Folder,
        terms: Terms<'a>,
        case: &'a Case,
        relay: bool,
    ) -> Result<Outcome, Halt> {
        folder.answer(case, terms.stop)?;
        let judge = folder.judges.all().next();
        judge.map_or(&folder.scratches, |judge| &judge.tool.scratches).lend(|scratch| {
            let input = case.input().map(|input| input.path().to_owned());
            let (ruling, peak_kb) = (Ruling::default(), None);
            let mut hearing =
                Hearing { folder, terms, case, scratch, relay, input, ruling, peak_kb };
            let played = hearing.play_passes();
            if let Some((file, old)) = case.input().zip(case.input_stamp)
                && stamp(file.path()) != Some(old)
            {
                Err(refusal(file.path(), "was changed during the run, perhaps by the bot"))?;
            }
            played?;
            let Hearing { input, mut ruling, peak_kb, .. } = hearing;
            ruling.score.take_if(|_| ruling.fault.is_some());
            ruling.visual = folder.visual(&ruling, input.as_deref(), scratch, terms.stop);
            Ok(Outcome::new(ruling, peak_kb))
        })
    }

    fn play_passes(&mut self) -> Result<(), Halt> {
        let (next, most) = (self.scratch.work.join("nextpass.in"), self.folder.settings.passes);
        for pass in 1.. {
            self.ruling.fault = match &self.folder.judges {
                Judges::Checkers(checkers) => self.batch(checkers)?,
                Judges::Interactor(interactor, checkers) => self.interact(interactor, checkers)?,
                Judges::Host(host) => self.host(host)?,
            };
            if let Some(fault) = self.ruling.fault.as_mut().filter(|_| pass > 1) {
                fault.detail = format!("pass {pass}: {}", fault.detail);
            }
            let is_over = self.ruling.fault.is_some() || most.is_none() || !next.exists();
            let Some(judge) = self.folder.judges.all().next().filter(|_| !is_over) else { break };
            if Some(pass) == most {
                let what = format!("asked for more than {pass} passes");
                return Err(judge.tool.breakdown(&what, "", Some(self.case)));
            }
            fs::rename(&next, self.input.insert(self.scratch.path("pass.in")))?;
            self.ruling.exhibits.retain(|exhibit| exhibit.title == "dialogue");
        }
        Ok(())
    }

    fn batch(&mut self, checkers: &[Judge]) -> Result<Option<Fault>, Halt> {
        let (output, stdout) = (self.scratch.path("output"), self.scratch.path("stdout"));
        let (settings, (launch, written)) = (&self.folder.settings, self.bot()?);
        let stdin = self.input.as_deref().filter(|_| settings.input_file.is_none());
        let stdout = if written.is_some() { &stdout } else { &output };
        let bot = wiring::alone_writing(launch, stdin, stdout, written.as_deref(), self.terms.stop);
        let mut bot = bot.map_err(|trouble| halt(trouble, &[self.terms.bot], None))?;
        let bytes = |file: &Path| fs::metadata(file).map_or(0, |file| file.len());
        if let Some(file) = written {
            fs::rename(&file, &output).or_else(|_| fs::write(&output, ""))?;
            if let (0, 1.., Some(name)) = (bytes(&output), bytes(stdout), &settings.output_file) {
                self.ruling
                    .notes
                    .push(format!("the bot wrote to stdout, but {name} is what counts"));
            }
        }
        if settings.limits_stderr && bytes(&output) + bot.stderr_bytes > settings.output_limit() {
            bot.breach.get_or_insert(Breach::Output);
            self.ruling
                .notes
                .push("in this package, stderr counts against the output limit".into());
        }
        let fault = self.fault_of(&bot);
        if fault.is_some() || !checkers.is_empty() {
            self.show(exhibit("the bot's output", &output));
        }
        let fault = match fault {
            None if checkers.is_empty() => self.compare(&output)?,
            None => self.check(checkers)?,
            fault => fault,
        };
        self.ruling.silence = silence(&bot, &fault).filter(|_| bytes(&output) == 0);
        self.ruling.notes.retain(|_| fault.is_some());
        self.account_for(bot);
        Ok(fault)
    }

    fn interact(&mut self, judge: &Judge, checkers: &[Judge]) -> Result<Option<Fault>, Halt> {
        let (bot, launch, stop) = (self.bot()?.0, self.launch(judge, &[], &[])?, self.terms.stop);
        let talk = wiring::talk(bot, launch, self.relay, |ended| judge.rejects(ended), stop);
        let talk = talk.map_err(|trouble| halt(trouble, &[self.terms.bot], Some(&judge.tool)))?;
        self.ruling.exhibits.extend(talk.dialogue.as_ref().map(|dialogue| dialogue.exhibit()));
        let (word, own) = (
            judge.word(&talk.judge, None, &self.scratch.work, self.case),
            self.fault_of(&talk.bot),
        );
        // A judge may well raise an exception at the end of its input, once the bot has failed.
        let follows_the_bot = own.is_some() && !talk.judge_first && is_uncaught(&talk.judge.stderr);
        let fault = match (if follows_the_bot { None } else { self.take(word?)? }, own) {
            (None, None) => self.check(checkers)?,
            (rejection, own) if talk.judge_first => rejection.or(own),
            (rejection, own) => own.or(rejection),
        };
        // Only a relayed talk shows who spoke, so the second play that explains it has the last word.
        let mut said = talk.dialogue.iter().flat_map(|all| all.head.iter().chain(&all.tail));
        let spoke = said.any(|said| said.by == Speaker::Bot);
        self.ruling.silence = silence(&talk.bot, &fault).filter(|_| !spoke);
        self.account_for(talk.bot);
        Ok(fault)
    }

    fn host(&mut self, host: &Judge) -> Result<Option<Fault>, Halt> {
        let seats = Seats::new(&std::env::current_exe()?, vec![self.bot()?.0], false)?;
        // A bot's own idea of the score, or its traceback, must not pass for the host's.
        seats.set_stderr_aside(0)?;
        let (launch, stdout) =
            (self.launch(host, &seats.words(0), &[])?, self.scratch.path("said"));
        let (stdin, stop) = (self.stdin(host)?, self.terms.stop);
        let rejects = |ended: &Ended| host.rejects(ended);
        let mut ends = wiring::hosted(launch, seats, stdin.as_deref(), &stdout, rejects, stop)
            .map_err(|trouble| halt(trouble, &[self.terms.bot], Some(&host.tool)))?;
        // A host that is fed the input prints what the bot answered, and speaks on stderr.
        let said = stdin.is_none().then_some(&*stdout);
        let word = host.word(&ends.host, said, &self.scratch.work, self.case);
        let Some(bot) = ends.bots.pop().flatten() else {
            let words = word?.words;
            return Err(host.tool.breakdown("never started the bot", &words, Some(self.case)));
        };
        if said.is_none() {
            self.show(exhibit("the bot's output", &stdout));
        }
        let fault = match self.fault_of(&bot) {
            None => self.take(word?)?,
            own => {
                self.show_words("the judge's words", ends.host.stderr);
                own
            }
        };
        self.account_for(bot);
        Ok(fault)
    }

    fn check(&mut self, checkers: &[Judge]) -> Result<Option<Fault>, Halt> {
        for checker in checkers {
            let launch = self.launch(checker, &[], &self.case.options.checker_arguments)?;
            let stdout = self.scratch.path("said");
            let stdin = self.stdin(checker)?;
            let ended = checker.tool.run(launch, stdin.as_deref(), &stdout, self.terms.stop)?;
            let word = checker.word(&ended, Some(&stdout), &self.scratch.work, self.case)?;
            if let Some(fault) = self.take(word)? {
                return Ok(Some(fault));
            }
        }
        Ok(None)
    }

    fn compare(&mut self, output: &Path) -> Result<Option<Fault>, Halt> {
        let comparison = self.folder.comparison(self.case);
        let given = BufReader::new(File::open(output)?);
        let difference = match &self.case.answer_bytes {
            Some(due) => comparison.difference(given, &due[..])?,
            None => {
                let answer = self.file("{answer}")?;
                let due = File::open(&answer);
                let due = due.map_err(|e| refusal(&answer, format!("cannot be read: {e}")))?;
                comparison.difference(given, BufReader::new(due))?
            }
        };
        let Some(difference) = difference else { return Ok(None) };
        self.show(around("the bot's output", output, &difference.output)?);
        self.show(around("answer", &self.file("{answer}")?, &difference.answer)?);
        Ok(Some(Fault::new(Verdict::WrongAnswer, "wrong", told(&difference))))
    }

    /// The bot, with its limits and what the case brings for it, and the file that it is to write.
    fn bot(&self) -> Result<(Launch, Option<PathBuf>), Halt> {
        let (Terms { bot, limits, .. }, options) = (self.terms, &self.case.options);
        let (settings, is_hosted) =
            (&self.folder.settings, matches!(self.folder.judges, Judges::Host(_)));
        let needs_files = options.files.is_some()
            || settings.input_file.is_some()
            || settings.output_file.is_some();
        let is_moved = !bot.is_built && (needs_files || is_hosted);
        let mut command =
            if is_moved { Program::of(bot).build()?.command() } else { bot.command() };
        let mut written = None;
        if needs_files || bot.is_built && !is_hosted {
            let folder = self.scratch.empty_folder("bot")?;
            written = self.folder.furnish(&folder, self.case, self.input.as_deref())?;
            command.current_dir(folder);
        } else if is_hosted && !bot.is_built {
            command.current_dir(std::env::current_dir()?);
        }
        command.args(&options.bot_arguments);
        let budget = Budget {
            cpu: limits.time_ms.map(Duration::from_millis),
            wall: Duration::from_millis(limits.first_turn_ms),
            memory_mb: Some(limits.memory_mb),
            output_bytes: Some(self.folder.settings.output_limit()),
        };
        Ok((Launch { command, budget }, written))
    }

    fn launch(&self, judge: &Judge, bot: &[String], more: &[String]) -> Result<Launch, Halt> {
        let mut values = vec![("{bot}", bot.iter().map(Into::into).collect())];
        for name in ["{input}", "{output}", "{answer}", "{feedback}"] {
            if judge.tool.takes(name) {
                values.push(value(name, self.file(name)?));
            }
        }
        if judge.tool.takes("{seed}") {
            values.push(value("{seed}", self.case.judge_seed(self.terms.seed).to_string()));
        }
        let more = [&self.case.options.judge_arguments[..], more].concat();
        judge.tool.launch(&values, &more, &self.scratch.work)
    }

    fn stdin(&self, judge: &Judge) -> Result<Option<PathBuf>, Halt> {
        judge.call.stdin.map(|placeholder| self.file(placeholder)).transpose()
    }

    /// The file of a placeholder. An input or an answer that the case lacks is empty.
    fn file(&self, placeholder: &str) -> Result<PathBuf, Halt> {
        let own = match placeholder {
            "{input}" => self.input.clone(),
            "{answer}" if self.case.answer_bytes.is_some() => {
                let copy = self.scratch.path("answer");
                fs::write(&copy, self.case.answer_bytes.as_deref().unwrap_or_default())?;
                Some(copy)
            }
            "{answer}" => self.case.answer.get().map(Held::path).map(Path::to_owned),
            "{output}" => Some(self.scratch.path("output")),
            _ => Some(format!("{}{MAIN_SEPARATOR_STR}", self.scratch.work.display()).into()),
        };
        let empty = self.scratch.path("empty");
        Ok(own.map_or_else(|| File::create(&empty).map(|_| empty), Ok)?)
    }

    /// Notes a judge's word, and gives the fault if it rejects the bot.
    fn take(&mut self, Word { says, words, score }: Word) -> Result<Option<Fault>, Halt> {
        if score.is_some() {
            self.ruling.score = self.folder.counted(score)?;
        }
        let (verdict, rule) = match says {
            Says::Accepted => return Ok(None),
            Says::Wrong => (Verdict::WrongAnswer, "wrong"),
            Says::Malformed => (Verdict::Malformed, "form"),
        };
        let detail = match joined(words.lines(), " / ").as_str() {
            "" => "the judge rejects it, without a word".to_owned(),
            line => end_of(line, DETAIL_CHARS),
        };
        if detail.starts_with('…') {
            self.show_words("the judge's words", words);
        }
        Ok(Some(Fault::new(verdict, rule, printable(&detail))))
    }

    fn fault_of(&self, bot: &Ended) -> Option<Fault> {
        let settings = &self.folder.settings;
        fault_of(bot, self.terms.limits, settings.output_limit(), settings.goal.is_some())
    }

    /// Limits hold for each pass, so the most of any is what counts.
    fn account_for(&mut self, bot: Ended) {
        self.ruling.cpu_us = self.ruling.cpu_us.max(Some(bot.cpu_us));
        self.peak_kb = self.peak_kb.max(bot.peak_kb);
        self.show_words("stderr", bot.stderr);
    }

    fn show(&mut self, exhibit: Exhibit) {
        self.ruling.exhibits.push(exhibit);
    }

    fn show_words(&mut self, title: &str, words: String) {
        if !words.is_empty() {
            self.show(Exhibit::ending(title, words));
        }
    }
}

/// How `bot` failed, should it have written nothing.
fn silence(bot: &Ended, fault: &Option<Fault>) -> Option<Silence> {
    match fault.as_ref()?.verdict {
        Verdict::Timeout if bot.breach == Some(Breach::Wall) => Some(Silence::Idle),
        Verdict::Crash => Some(Silence::Crashed),
        _ => None,
    }
}
