//! One case of a folder, played to its ruling.
//!
//! | Wiring | The first of these that holds is the ruling |
//! |---|---|
//! | checker | a limit; a bad exit; the checker's word |
//! | interactor | the judge's failure; a rejection while the bot still ran; a limit; a bad exit; the judge's word |
//! | host | a limit; a bad exit that was not the host's doing; the host's word |

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::Duration;

use super::case::Case;
use super::convention::Says;
use super::exhibits::{around, end_of, head, joined, told};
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
use crate::io::files::{Held, copy_folder};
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
        folder.scratches.lend(|scratch| {
            let input = case.input().map(|input| input.path().to_owned());
            let (ruling, peak_kb) = (Ruling::default(), None);
            let mut hearing =
                Hearing { folder, terms, case, scratch, relay, input, ruling, peak_kb };
            hearing.play_passes()?;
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
        let output = self.scratch.path("output");
        let bot = wiring::alone(self.bot()?, self.input.as_deref(), &output, self.terms.stop);
        let bot = bot.map_err(|trouble| halt(trouble, &[self.terms.bot], None))?;
        let fault = self.fault_of(&bot);
        if fault.is_some() || !checkers.is_empty() {
            self.show(Exhibit::new("the bot's output", head(&output)));
        }
        let fault = match fault {
            None if checkers.is_empty() => self.compare(&output)?,
            None => self.check(checkers)?,
            fault => fault,
        };
        let is_silent = || fs::metadata(&output).is_ok_and(|file| file.len() == 0);
        self.ruling.silence = silence(&bot, &fault).filter(|_| is_silent());
        self.account_for(bot);
        Ok(fault)
    }

    fn interact(&mut self, judge: &Judge, checkers: &[Judge]) -> Result<Option<Fault>, Halt> {
        let (bot, launch, stop) = (self.bot()?, self.launch(judge, &[])?, self.terms.stop);
        let talk = wiring::talk(bot, launch, self.relay, |ended| judge.rejects(ended), stop);
        let talk = talk.map_err(|trouble| halt(trouble, &[self.terms.bot], Some(&judge.tool)))?;
        self.ruling.exhibits.extend(talk.dialogue.as_ref().map(|dialogue| dialogue.exhibit()));
        let word = judge.word(&talk.judge, None, &self.scratch.work, self.case)?;
        let fault = match (self.take(word)?, self.fault_of(&talk.bot)) {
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
        let seats = Seats::new(&std::env::current_exe()?, vec![self.bot()?])?;
        // Bots print their own idea of the score, which must not pass for the host's.
        let is_scored = self.folder.settings.goal.is_some();
        if is_scored {
            seats.set_stderr_aside(0)?;
        }
        let (launch, stdout) = (self.launch(host, &seats.words(0))?, self.scratch.path("said"));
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
            self.show(Exhibit::new("the bot's output", head(&stdout)));
        }
        let fault = match self.fault_of(&bot) {
            None => self.take(word?)?,
            own => {
                let title =
                    if is_scored { "the judge's words" } else { "the host's and the bot's stderr" };
                self.show_words(title, ends.host.stderr);
                own
            }
        };
        self.account_for(bot);
        Ok(fault)
    }

    fn check(&mut self, checkers: &[Judge]) -> Result<Option<Fault>, Halt> {
        for checker in checkers {
            let (launch, stdout) = (self.launch(checker, &[])?, self.scratch.path("said"));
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
        let answer = self.file("{answer}")?;
        let unreadable = |e| refusal(&answer, format!("cannot be read: {e}"));
        let open_answer = || File::open(&answer).map(BufReader::new).map_err(unreadable);
        let (given, due) = (BufReader::new(File::open(output)?), open_answer()?);
        let Some(difference) = self.folder.comparison(self.case).difference(given, due)? else {
            return Ok(None);
        };
        match open_answer()?.fill_buf()? {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                Err(refusal(&answer, "is UTF-16; save the answer as UTF-8"))?
            }
            [0x7f, b'E', b'L', b'F', ..] => Err(refusal(&answer, "is a program, not an answer"))?,
            _ => {}
        }
        self.show(around("the bot's output", output, &difference.output));
        self.show(around("answer", &answer, &difference.answer));
        Ok(Some(Fault::new(Verdict::WrongAnswer, "wrong", told(&difference))))
    }

    /// The bot, with its limits and what the case brings for it.
    fn bot(&self) -> Result<Launch, Halt> {
        let (limits, options) = (self.terms.limits, &self.case.options);
        let is_elsewhere = options.files.is_some() || matches!(self.folder.judges, Judges::Host(_));
        let anchored = is_elsewhere.then(|| Program::of(self.terms.bot).build()).transpose()?;
        let mut command = anchored.as_ref().unwrap_or(self.terms.bot).command();
        if let Some(files) = &options.files {
            copy_folder(files, &self.scratch.path("bot"))?;
            command.current_dir(self.scratch.path("bot"));
        }
        command.args(&options.bot_arguments);
        let budget = Budget {
            cpu: limits.time_ms.map(Duration::from_millis),
            wall: Duration::from_millis(limits.first_turn_ms),
            memory_mb: Some(limits.memory_mb),
            output_bytes: Some(self.folder.settings.output_limit()),
        };
        Ok(Launch { command, budget })
    }

    fn launch(&self, judge: &Judge, bot: &[String]) -> Result<Launch, Halt> {
        let mut values = vec![("{bot}", bot.iter().map(Into::into).collect())];
        for name in ["{input}", "{output}", "{answer}", "{feedback}"] {
            if judge.tool.takes(name) {
                values.push(value(name, self.file(name)?));
            }
        }
        if judge.tool.takes("{seed}") {
            values.push(value("{seed}", self.case.judge_seed(self.terms.seed).to_string()));
        }
        judge.tool.launch(&values, &self.case.options.judge_arguments, &self.scratch.work)
    }

    fn stdin(&self, judge: &Judge) -> Result<Option<PathBuf>, Halt> {
        judge.call.stdin.map(|placeholder| self.file(placeholder)).transpose()
    }

    /// The file of a placeholder. An input or an answer that the case lacks is empty.
    fn file(&self, placeholder: &str) -> Result<PathBuf, Halt> {
        let own = match placeholder {
            "{input}" => self.input.clone(),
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
