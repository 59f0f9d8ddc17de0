//! One running program, held to its budget. Every bot, judge and compiler runs as a [`Process`].
//!
//! Samples stop a program that has gone too far, and the kernel's account at its end catches what
//! lay between two samples. A program's *own time* is its processor time plus the ticks in which it
//! was idle by its own doing, so a busy machine adds nothing to it.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::launch::{Breach, Budget, Ended, Launch, cannot_start};
use super::lines::Lines;
use super::stderr::Stderr;
use crate::io::temporary_folder;
use crate::model::{Event, Halt, Stop};
use crate::os::{self, Activity, Child, Inlet, Outlet, PIPE_BYTES, PipeId, Usage, clock};

/// The time between samples, in which a program gains some tens of megabytes of memory or output.
const TICK: Duration = Duration::from_millis(20);
/// The same while we wait for a reply, whose limit is often only some tens of milliseconds.
const REPLY_TICK: Duration = Duration::from_millis(10);
/// One sample counts for no more than this, however long we were kept from taking it.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// A wait that overruns by this much means that we were stopped without warning, as by SIGSTOP.
/// Nobody knows when a reply came during that time, so it is not counted.
const SUSPENSION: Duration = Duration::from_secs(1);
/// Contest systems let a dialogue run past a problem's output limit, so a shorter one never counts.
const FLOOD_BYTES: u64 = 64 << 20;
/// Enough to empty any pipe, and an end to reading from a process that we could not kill.
const LAST_READS: usize = 32;
/// How long a program that has closed its output gets to exit.
pub const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Says when a sample is due.
pub(super) struct Ticker {
    last: Instant,
    period: Duration,
}

impl Ticker {
    pub fn start() -> Ticker {
        Ticker { last: clock::now(), period: TICK }
    }

    pub fn time_left(&self) -> Duration {
        self.period.saturating_sub(clock::now() - self.last)
    }

    /// The time that a sample now counts for, if one is due.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = clock::now() - self.last;
        (passed >= self.period).then(|| {
            self.last += passed;
            passed.min(LONGEST_TICK)
        })
    }
}

/// The time that a program has for a reply.
pub struct Deadline {
    limit: Duration,
    started: Instant,
    /// The program's own time at the start, if only own time counts. Otherwise wall time does.
    own_time: Option<Duration>,
    /// How long the program gets to exit, once it has closed its output.
    pub exit_grace: Duration,
    /// The wall time from the start until the reply came, or the output was closed.
    pub elapsed: Duration,
}

impl Deadline {
    /// A limit in wall time, from now.
    pub fn wall(limit: Duration) -> Deadline {
        let (started, elapsed) = (clock::now(), Duration::ZERO);
        Deadline { limit, started, own_time: None, exit_grace: EXIT_GRACE, elapsed }
    }
}

/// Dropping it ends the program and all that it started.
pub struct Process {
    child: Child,
    budget: Budget,
    /// Open if we talk with the program ourselves.
    stdin: Option<Outlet>,
    /// Open if we talk with the program, or if nobody else reads its output any more.
    stdout: Inlet,
    stderr_pipe: Inlet,
    buffer: Box<[u8]>,
    /// What has come on stdout, if we talk with the program. Otherwise that is only counted.
    pub lines: Option<Lines>,
    stderr: Stderr,
    /// The files that count as its output.
    pub(super) outputs: Vec<File>,
    output_bytes: u64,
    usage: Usage,
    started: Instant,
    sampled: Instant,
    /// Whether it used a processor between the last two samples.
    pub(super) has_run: bool,
    idle: Duration,
    /// The time in which it was ready to run, but had no processor.
    pub(super) queued: Duration,
    pub ended: Option<Ended>,
    _folder: Option<TempDir>,
}

impl Process {
    pub fn start(launch: Launch) -> io::Result<Process> {
        let (name, words) = (launch.name.clone(), launch.words());
        Process::new(launch, Child::spawn).map_err(|error| cannot_start(&name, &words, &error))
    }

    /// Starts the program in our place, on our own streams.
    pub(super) fn start_guest(launch: Launch) -> io::Result<Process> {
        Process::new(launch, |command| Ok((Child::spawn_guest(command)?, Inlet::default())))
    }

    /// Starts the program with its input and output piped to us. A line may hold `line_bytes`.
    pub fn start_piped(mut launch: Launch, line_bytes: usize) -> io::Result<Process> {
        let ((its_stdin, stdin), (stdout, its_stdout)) = (os::pipe()?, Inlet::open()?);
        launch.command.stdin(its_stdin).stdout(its_stdout);
        let (stdin, lines) = (Some(Outlet::new(stdin)?), Some(Lines::new(line_bytes)));
        Ok(Process { stdin, stdout, lines, ..Process::start(launch)? })
    }

    fn new(
        Launch { mut command, budget, is_isolated, .. }: Launch,
        spawn: impl FnOnce(std::process::Command) -> io::Result<(Child, Inlet)>,
    ) -> io::Result<Process> {
        budget.stack_mb.into_iter().for_each(os::limits::allow_stack);
        let needs_folder = is_isolated && command.get_current_dir().is_none();
        let _folder = needs_folder.then(temporary_folder).transpose()?;
        _folder.iter().for_each(|folder| _ = command.current_dir(folder));
        let (started, (child, stderr_pipe)) = (clock::now(), spawn(command)?);
        let (stdin, stdout, lines, stderr, outputs, output_bytes) = Default::default();
        let (usage, has_run, idle, queued, ended) = Default::default();
        let (buffer, sampled) = (vec![0; PIPE_BYTES].into(), started);
        Ok(Process {
            child,
            budget,
            stdin,
            stdout,
            stderr_pipe,
            buffer,
            lines,
            stderr,
            outputs,
            output_bytes,
            usage,
            started,
            sampled,
            has_run,
            idle,
            queued,
            ended,
            _folder,
        })
    }

    /// Writes what the program's input takes now. Waiting for the program writes the rest.
    pub fn send(&mut self, bytes: &[u8]) {
        self.stdin.iter_mut().for_each(|stdin| stdin.send(bytes));
    }

    /// Ends the program's input, after what was sent.
    pub fn close_input(&mut self) {
        self.stdin.iter_mut().for_each(Outlet::close);
    }

    /// From now on the program's output, which arrives at `stdout`, is counted and thrown away.
    pub(super) fn discard(&mut self, stdout: Inlet) {
        self.stdout = stdout;
    }

    /// What has come on stderr since this was last asked.
    pub fn take_stderr(&mut self) -> String {
        let last_words = self.ended.as_mut().map(|ended| std::mem::take(&mut ended.stderr));
        last_words.unwrap_or_else(|| self.stderr.take())
    }

    /// Waits up to `patience` for any of the programs to write or exit.
    pub(super) fn wait(programs: &mut [&mut Process], patience: Duration) -> io::Result<()> {
        let (mut inlets, mut outlet, mut children) = (Vec::new(), None, Vec::new());
        for program in programs.iter_mut().filter(|program| program.ended.is_none()) {
            // Stdout is looked at first, so stderr written before a reply is seen with that reply.
            inlets.extend([&mut program.stdout, &mut program.stderr_pipe]);
            outlet = outlet.or(program.stdin.as_mut());
            children.push(&program.child);
        }
        os::wait(&mut inlets, outlet, &children, patience)?;
        programs.iter_mut().try_for_each(|program| program.read().map(drop))
    }

    /// Takes what the last wait found, and returns whether there was anything.
    fn read(&mut self) -> io::Result<bool> {
        let stdout = self.stdout.read(&mut self.buffer)?.map(|bytes| match &mut self.lines {
            Some(lines) => lines.push(bytes),
            None => self.output_bytes += bytes.len() as u64,
        });
        let stderr = self.stderr_pipe.read(&mut self.buffer)?.map(|bytes| self.stderr.push(bytes));
        Ok(stdout.or(stderr).is_some())
    }

    /// If the program has exited, ends what it has left behind.
    pub(super) fn notice_exit(&mut self) -> io::Result<()> {
        if self.ended.is_none() && self.child.exit().is_some() { self.end() } else { Ok(()) }
    }

    /// Waits for a program that depends on no other to exit, or to break its budget.
    pub(super) fn await_exit(&mut self, stop: &Stop) -> Result<(), Halt> {
        let mut ticker = Ticker::start();
        while self.ended.is_none() && self.child.exit().is_none() {
            Process::wait(&mut [self], ticker.time_left())?;
            if let Some(tick) = ticker.tick() {
                stop.check()?;
                let is_idle = self.is_idle();
                self.charge(tick, is_idle)?;
            }
        }
        Ok(())
    }

    /// A limit in the program's own time, from now.
    pub fn own_deadline(&mut self, limit: Duration) -> Deadline {
        if limit < Duration::MAX {
            self.sample(&[]);
        }
        Deadline { own_time: Some(self.idle + self.usage.cpu), ..Deadline::wall(limit) }
    }

    /// The program's next line, or why none came. A program that breaks its budget is ended.
    pub fn await_line(&mut self, deadline: &mut Deadline, stop: &Stop) -> Result<Event, Halt> {
        let period = (deadline.limit / 10).clamp(REPLY_TICK / 10, REPLY_TICK);
        let (mut ticker, mut closed) = (Ticker { period, ..Ticker::start() }, None);
        let mut looked = ticker.last;
        loop {
            let (now, line) = (clock::now(), self.lines.as_mut().and_then(Lines::take));
            deadline.started +=
                Some(now - looked).filter(|&it| it > SUSPENSION).unwrap_or_default();
            looked = now;
            if line.is_none() && (!self.stdout.is_open() || self.ended.is_some()) {
                closed.get_or_insert(now);
            }
            deadline.elapsed = closed.unwrap_or(now) - deadline.started;
            let (tick, mut is_idle) = (ticker.tick(), false);
            let is_stale = now - self.sampled > REPLY_TICK;
            if tick.is_some() || is_stale || deadline.elapsed > deadline.limit {
                stop.check()?;
                is_idle = self.is_idle() && line.is_none();
                self.charge(tick.unwrap_or_default(), is_idle)?;
            }
            let own_time = deadline.own_time.map(|start| self.idle + self.usage.cpu - start);
            let is_late = own_time.unwrap_or(Duration::MAX).min(deadline.elapsed) > deadline.limit;
            let partial = || self.lines.as_ref().map(Lines::partial).unwrap_or_default();
            let is_gone = closed.is_some_and(|since| {
                let is_out_of_grace = now - since > deadline.exit_grace;
                self.ended.is_some() || is_out_of_grace && (own_time.is_none() || is_idle)
            });
            return Ok(match line {
                Some(Event::Reply { line } | Event::NotText { line }) if is_late => {
                    Event::Timeout { partial: line + "\n" }
                }
                Some(event) => event,
                None if is_gone => Event::Ended { partial: partial(), exit: self.so_far().exit },
                None if is_late && closed.is_none() => Event::Timeout { partial: partial() },
                None => {
                    let left = deadline.limit.checked_sub(deadline.elapsed).unwrap_or(period);
                    Process::wait(&mut [self], ticker.time_left().min(left))?;
                    if !self.lines.as_ref().is_some_and(Lines::has_line) {
                        self.notice_exit()?;
                    }
                    continue;
                }
            });
        }
    }

    /// Takes a sample, and tells whether none of its threads has a processor or waits for one.
    pub fn is_idle(&mut self) -> bool {
        self.sample(&[]) != Some(Activity::Running)
    }

    /// Measures the program, and tells what it is doing as regards `pipes`, unless it has ended.
    pub fn sample(&mut self, pipes: &[PipeId]) -> Option<Activity> {
        if self.ended.is_some() {
            return None;
        }
        let (usage, activity) = self.child.look(self.limit_kb(), pipes);
        let passed = clock::now() - std::mem::replace(&mut self.sampled, clock::now());
        if activity == Activity::Running {
            self.queued += passed.saturating_sub(usage.cpu.saturating_sub(self.usage.cpu));
        }
        self.has_run = usage.cpu > self.usage.cpu;
        self.record(usage);
        Some(activity)
    }

    /// Counts the program's dialogue with `judge` as output, if that has become a flood. We do not
    /// see the dialogue, but it is no more than the one has written, or than the other has read.
    pub(super) fn count_flood(&mut self, judge: &mut Process) {
        if self.ended.is_none() && judge.ended.is_none() {
            let written = self.child.traffic().written.saturating_sub(self.stderr.bytes);
            if written > FLOOD_BYTES && judge.child.traffic().read > FLOOD_BYTES {
                self.output_bytes = written;
            }
        }
    }

    /// Adds `tick` to the program's own time if it `was_idle`, and ends it if it is over its budget.
    pub(super) fn charge(&mut self, tick: Duration, was_idle: bool) -> io::Result<()> {
        self.idle += if was_idle { tick } else { Duration::ZERO };
        if self.breach().is_some() { self.end() } else { Ok(()) }
    }

    pub(super) fn own_time(&self) -> Duration {
        (self.idle + self.usage.cpu).min(clock::now() - self.started)
    }

    fn limit_kb(&self) -> u64 {
        self.budget.memory_mb.map_or(u64::MAX, |mb| mb.saturating_mul(1024))
    }

    fn record(&mut self, usage: Usage) {
        self.usage.cpu = self.usage.cpu.max(usage.cpu);
        self.usage.memory_kb = self.usage.memory_kb.max(usage.memory_kb);
        let lengths = self.outputs.iter().flat_map(File::metadata).map(|file| file.len());
        self.output_bytes = lengths.fold(self.output_bytes, u64::max);
    }

    pub fn breach(&self) -> Option<Breach> {
        if self.budget.cpu.is_some_and(|limit| self.usage.cpu > limit) {
            Some(Breach::Cpu)
        } else if self.budget.wall < Duration::MAX && self.own_time() > self.budget.wall {
            Some(Breach::Wall)
        } else if let Some(kb) = self.usage.memory_kb.filter(|&kb| kb > self.limit_kb()) {
            Some(Breach::Memory { used_mb: kb.div_ceil(1024) })
        } else {
            (self.output_bytes > self.budget.output_bytes?).then_some(Breach::Output)
        }
    }

    /// The program's figures at the last sample, and its exit if it has ended.
    pub fn so_far(&self) -> Ended {
        Ended {
            exit: self.ended.as_ref().and_then(|ended| ended.exit.clone()),
            breach: self.breach(),
            cpu_us: self.usage.cpu.as_micros() as u64,
            wall_us: (clock::now() - self.started).as_micros() as u64,
            queued_us: self.queued.as_micros() as u64,
            peak_kb: self.usage.memory_kb,
            ..Ended::default()
        }
    }

    /// Ends the program and all that it started, if that is not yet done.
    pub fn end(&mut self) -> io::Result<()> {
        if self.ended.is_some() {
            return Ok(());
        }
        let (exit, usage) = (self.child.exit(), self.child.end());
        self.record(usage);
        let so_far = self.so_far();
        for _ in 0..LAST_READS {
            if !self.stderr_pipe.is_open() && !self.stdout.is_open() {
                break;
            }
            os::wait(&mut [&mut self.stdout, &mut self.stderr_pipe], None, &[], os::SETTLING)?;
            if !self.read()? {
                break;
            }
        }
        let limit = self.budget.output_bytes.filter(|&limit| self.output_bytes > limit);
        for (file, limit) in self.outputs.drain(..).filter_map(|file| Some((file, limit?))) {
            file.set_len(limit.min(file.metadata()?.len()))?;
        }
        let (stderr, stderr_bytes) = (self.stderr.take(), self.stderr.bytes);
        self.ended = Some(Ended { exit, stderr, stderr_bytes, ..so_far });
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Ended> {
        self.end()?;
        Ok(self.ended.unwrap_or_default())
    }
}
