//! One running program, held to its budget.
//!
//! Samples stop a program that has gone too far. The kernel's account at its end catches what lay
//! between two samples. Its own time is its processor time plus the ticks in which it was idle by
//! its own doing, so a busy machine adds nothing to it.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use super::{Breach, Budget, Ended, Launch, Side, Trouble};
use crate::engine::lines::Lines;
use crate::engine::stop::{Halt, Stop};
use crate::engine::turn::Event;
use crate::io::stderr::Stderr;
use crate::os::{self, Activity, Child, Inlet, Outlet, PIPE_BYTES, PipeId, Usage, clock};

/// The time between samples, in which a program gains some tens of megabytes of memory or output.
pub const TICK: Duration = Duration::from_millis(20);
/// One sample speaks for no more than this, however long we were kept from taking it.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// Contest systems let a talk run past a problem's output limit, so a shorter one never counts.
const FLOOD_BYTES: u64 = 64 << 20;
/// Enough to empty any pipe, and an end to reading from a process that we could not kill.
const LAST_READS: usize = 32;

/// How long a program that has closed its output gets to exit.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Says when a sample is due.
pub struct Ticker {
    last: Instant,
    period: Duration,
}

impl Ticker {
    pub fn start() -> Ticker {
        Ticker { last: clock::now(), period: TICK }
    }

    pub fn patience(&self) -> Duration {
        self.period.saturating_sub(clock::now() - self.last)
    }

    /// The time that a sample now speaks for, if one is due.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = clock::now() - self.last;
        (passed >= self.period).then(|| {
            self.last += passed;
            passed.min(LONGEST_TICK)
        })
    }
}

/// The time that a program has for a reply. Waiting for a processor does not count.
pub struct Deadline {
    limit: Duration,
    started: Instant,
    /// The program's own time at the start.
    own_time: Duration,
}

pub struct Watched {
    child: Child,
    budget: Budget,
    started: Instant,
    stderr_pipe: Inlet,
    stderr: Stderr,
    stderr_bytes: u64,
    /// Its output, once nobody else reads that.
    unread: Inlet,
    /// The files that count as its output.
    pub outputs: Vec<File>,
    /// Its input and the lines of its output, if we talk with it ourselves.
    stdin: Option<Outlet>,
    lines: Option<Lines>,
    sampled: Instant,
    /// The time in which it was ready to run, but had no processor.
    pub queued: Duration,
    output_bytes: u64,
    usage: Usage,
    has_run: bool,
    idle: Duration,
    ended: Option<Ended>,
}

impl Watched {
    pub fn start(launch: Launch, side: Side) -> Result<Watched, Trouble> {
        Watched::new(launch.budget, || Child::spawn(launch.command))
            .map_err(|error| Trouble::CannotStart(side, error))
    }

    /// Starts it in our place, on our own streams.
    pub fn start_guest(launch: Launch) -> io::Result<Watched> {
        Watched::new(launch.budget, || Ok((Child::spawn_guest(launch.command)?, Inlet::default())))
    }

    fn new(budget: Budget, spawn: impl FnOnce() -> io::Result<(Child, Inlet)>) -> io::Result<Self> {
        if let Some(mb) = budget.memory_mb {
            os::limits::allow_stack(mb);
        }
        let started = clock::now();
        let (child, stderr_pipe) = spawn()?;
        Ok(Watched {
            child,
            budget,
            started,
            stderr_pipe,
            stderr: Stderr::default(),
            stderr_bytes: 0,
            unread: Inlet::default(),
            outputs: Vec::new(),
            stdin: None,
            lines: None,
            sampled: started,
            queued: Duration::ZERO,
            output_bytes: 0,
            usage: Usage::default(),
            has_run: false,
            idle: Duration::ZERO,
            ended: None,
        })
    }

    /// Starts it with its input and output piped to us. A line of its output may hold `line_bytes`.
    pub fn start_piped(
        mut launch: Launch,
        side: Side,
        line_bytes: usize,
    ) -> Result<Watched, Trouble> {
        let ((its_stdin, stdin), (stdout, its_stdout)) = (os::pipe()?, Inlet::open()?);
        launch.command.stdin(its_stdin).stdout(its_stdout);
        let (stdin, lines) = (Some(Outlet::new(stdin)?), Some(Lines::new(line_bytes)));
        Ok(Watched { stdin, lines, unread: stdout, ..Watched::start(launch, side)? })
    }

    /// Writes what its input takes now; waiting for it writes the rest.
    pub fn send(&mut self, bytes: &[u8]) {
        self.stdin.iter_mut().for_each(|stdin| stdin.send(bytes));
    }

    /// A deadline `limit` from now.
    pub fn deadline(&mut self, limit: Duration) -> Deadline {
        self.sample(&[]);
        Deadline { limit, started: clock::now(), own_time: self.idle + self.usage.cpu }
    }

    fn is_past(&self, deadline: &Deadline) -> bool {
        let own_time = self.idle + self.usage.cpu - deadline.own_time;
        own_time.min(clock::now() - deadline.started) > deadline.limit
    }

    /// Its next line, or why none came. A program that breaks its budget meanwhile is ended.
    pub fn await_line(&mut self, deadline: Option<&Deadline>, stop: &Stop) -> Result<Event, Halt> {
        let period = deadline.map_or(TICK, |it| (it.limit / 10).clamp(TICK / 20, TICK));
        let (mut ticker, mut closed) = (Ticker { period, ..Ticker::start() }, None);
        loop {
            let event = self.lines.as_mut().and_then(Lines::next);
            let is_overdue = deadline.is_some_and(|it| clock::now() - it.started > it.limit);
            let tick = ticker.tick();
            if tick.is_some() || is_overdue || clock::now() - self.sampled > TICK {
                stop.check()?;
                let is_idle = self.sample(&[]) != Some(Activity::Running) && event.is_none();
                self.charge(tick.unwrap_or_default(), is_idle)?;
            }
            let partial = || self.lines.as_ref().map(Lines::partial).unwrap_or_default();
            if deadline.is_some_and(|it| is_overdue && self.is_past(it)) {
                return Ok(Event::Timeout { partial: partial() });
            } else if let Some(event) = event {
                return Ok(event);
            }
            let is_closed = !self.unread.is_open()
                && clock::now() - *closed.get_or_insert_with(clock::now) > EXIT_GRACE;
            if self.ended.is_some() || is_closed && self.sample(&[]) != Some(Activity::Running) {
                let partial = self.lines.as_ref().map(Lines::partial).unwrap_or_default();
                return Ok(Event::Ended {
                    partial,
                    exit: self.ended().and_then(|it| it.exit.clone()),
                });
            }
            Watched::wait(&mut [self], ticker.patience())?;
            self.notice_exit()?;
        }
    }

    /// From now on its output is counted and thrown away.
    pub fn discard(&mut self, output: Inlet) {
        self.unread = output;
    }

    /// Waits up to `patience` for any of them to write or exit.
    pub fn wait(programs: &mut [&mut Watched], patience: Duration) -> io::Result<()> {
        let (mut inlets, mut children) = (Vec::new(), Vec::new());
        let mut outlet = None;
        for program in programs.iter_mut().filter(|program| program.ended.is_none()) {
            outlet = outlet.or(program.stdin.as_mut());
            inlets.extend([&mut program.stderr_pipe, &mut program.unread]);
            children.push(&program.child);
        }
        os::wait(&mut inlets, outlet, &children, patience)?;
        programs.iter_mut().try_for_each(|program| program.read().map(drop))
    }

    /// Returns whether there was anything.
    fn read(&mut self) -> io::Result<bool> {
        let buffer = &mut [0; PIPE_BYTES];
        let stderr = self.stderr_pipe.read(buffer)?.map(|bytes| {
            self.stderr_bytes += bytes.len() as u64;
            self.stderr.push(bytes);
        });
        let unread = self.unread.read(buffer)?.map(|bytes| match &mut self.lines {
            Some(lines) => lines.push(bytes),
            None => self.output_bytes += bytes.len() as u64,
        });
        Ok(stderr.or(unread).is_some())
    }

    /// Ends what it has left behind, if it has exited.
    pub fn notice_exit(&mut self) -> io::Result<()> {
        if self.ended.is_none() && self.child.exit().is_some() {
            self.end()?;
        }
        Ok(())
    }

    /// Waits for a program that depends on no other to exit, or to break its budget.
    pub fn await_exit(&mut self, stop: &Stop) -> Result<(), Halt> {
        let mut ticker = Ticker::start();
        while self.ended.is_none() && self.child.exit().is_none() {
            Watched::wait(&mut [self], ticker.patience())?;
            if let Some(tick) = ticker.tick() {
                stop.check()?;
                let is_idle = self.sample(&[]) != Some(Activity::Running);
                self.charge(tick, is_idle)?;
            }
        }
        Ok(())
    }

    /// Measures it, and tells what it is doing as regards `pipes`, unless it has ended.
    pub fn sample(&mut self, pipes: &[PipeId]) -> Option<Activity> {
        if self.ended.is_some() {
            return None;
        }
        let (usage, activity) = self.child.look(self.limit_kb(), pipes);
        self.has_run = usage.cpu > self.usage.cpu;
        let passed = clock::now() - std::mem::replace(&mut self.sampled, clock::now());
        if activity == Activity::Running {
            self.queued += passed.saturating_sub(usage.cpu.saturating_sub(self.usage.cpu));
        }
        self.record(usage);
        Some(activity)
    }

    /// Counts its talk with `judge` as output, if that has become a flood. We do not see the talk,
    /// but it is no more than the one has written, or than the other has read.
    pub fn count_flood(&mut self, judge: &mut Watched) {
        if self.ended.is_none() && judge.ended.is_none() {
            let written = self.child.traffic().written.saturating_sub(self.stderr_bytes);
            if written > FLOOD_BYTES && judge.child.traffic().read > FLOOD_BYTES {
                self.output_bytes = written;
            }
        }
    }

    /// Whether it has used a processor between the last two samples.
    pub fn has_run(&self) -> bool {
        self.has_run
    }

    /// Adds `tick` to its own time if it `was_idle`, and ends it if it is over its budget.
    pub fn charge(&mut self, tick: Duration, was_idle: bool) -> io::Result<()> {
        if was_idle {
            self.idle += tick;
        }
        if self.ended.is_none() && self.breach().is_some() {
            self.end()?;
        }
        Ok(())
    }

    pub fn own_time(&self) -> Duration {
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

    fn breach(&self) -> Option<Breach> {
        if self.budget.cpu.is_some_and(|limit| self.usage.cpu > limit) {
            Some(Breach::Cpu)
        } else if self.own_time() > self.budget.wall {
            Some(Breach::Wall)
        } else if let Some(kb) = self.usage.memory_kb.filter(|&kb| kb > self.limit_kb()) {
            Some(Breach::Memory { used_mb: kb.div_ceil(1024) })
        } else if self.budget.output_bytes.is_some_and(|limit| self.output_bytes > limit) {
            Some(Breach::Output)
        } else {
            None
        }
    }

    /// Its figures at the last sample, as if it had been stopped then.
    pub fn so_far(&self) -> Ended {
        Ended {
            breach: self.breach(),
            cpu_us: self.usage.cpu.as_micros() as u64,
            wall_us: (clock::now() - self.started).as_micros() as u64,
            peak_kb: self.usage.memory_kb,
            queued_us: self.queued.as_micros() as u64,
            ..Ended::default()
        }
    }

    pub fn ended(&self) -> Option<&Ended> {
        self.ended.as_ref()
    }

    /// Ends it and all that it started, if that is not yet done.
    pub fn end(&mut self) -> io::Result<()> {
        if self.ended.is_some() {
            return Ok(());
        }
        let exit = self.child.exit();
        let usage = self.child.end();
        self.record(usage);
        let so_far = self.so_far();
        for _ in 0..LAST_READS {
            if !self.stderr_pipe.is_open() && !self.unread.is_open() {
                break;
            }
            os::wait(&mut [&mut self.stderr_pipe, &mut self.unread], None, &[], os::SETTLING)?;
            if !self.read()? {
                break;
            }
        }
        if let Some(limit) = self.budget.output_bytes.filter(|&limit| self.output_bytes > limit) {
            for file in &self.outputs {
                file.set_len(limit.min(file.metadata()?.len()))?;
            }
        }
        self.outputs.clear();
        let stderr = std::mem::take(&mut self.stderr).into_text();
        self.ended = Some(Ended { exit, stderr, stderr_bytes: self.stderr_bytes, ..so_far });
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Ended> {
        self.end()?;
        Ok(self.ended.unwrap_or_default())
    }
}
