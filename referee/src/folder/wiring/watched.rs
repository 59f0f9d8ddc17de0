//! One running program, held to its budget.
//!
//! Samples stop a program that has gone too far. The kernel's account at its end catches what lay
//! between two samples. Its own time is its processor time plus the ticks in which it was idle by
//! its own doing, so a busy machine adds nothing to it.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use super::{Breach, Budget, Ended, Launch, Side, Trouble};
use crate::engine::stop::{Halt, Stop};
use crate::io::stderr::Stderr;
use crate::os::{self, Activity, Child, Inlet, PIPE_BYTES, PipeId, Usage, clock};

/// The time between samples, in which a program gains some tens of megabytes of memory or output.
pub const TICK: Duration = Duration::from_millis(20);
/// One sample speaks for no more than this, however long we were kept from taking it.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// Contest systems let a talk run past a problem's output limit, so a shorter one never counts.
const FLOOD_BYTES: u64 = 64 << 20;
/// Enough to empty any pipe, and an end to reading from a process that we could not kill.
const LAST_READS: usize = 32;

/// Says when a sample is due.
pub struct Ticker(Instant);

impl Ticker {
    pub fn start() -> Ticker {
        Ticker(clock::now())
    }

    pub fn patience(&self) -> Duration {
        TICK.saturating_sub(clock::now() - self.0)
    }

    /// The time that a sample now speaks for, if one is due.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = clock::now() - self.0;
        (passed >= TICK).then(|| {
            self.0 += passed;
            passed.min(LONGEST_TICK)
        })
    }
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
    output: Option<File>,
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
            output: None,
            output_bytes: 0,
            usage: Usage::default(),
            has_run: false,
            idle: Duration::ZERO,
            ended: None,
        })
    }

    /// Holds the size of `output` against its budget.
    pub fn writing_to(self, output: File) -> Watched {
        Watched { output: Some(output), ..self }
    }

    /// From now on its output is counted and thrown away.
    pub fn discard(&mut self, output: Inlet) {
        self.unread = output;
    }

    /// Waits up to `patience` for any of them to write or exit.
    pub fn wait(programs: &mut [&mut Watched], patience: Duration) -> io::Result<()> {
        let (mut inlets, mut children) = (Vec::new(), Vec::new());
        for program in programs.iter_mut().filter(|program| program.ended.is_none()) {
            inlets.extend([&mut program.stderr_pipe, &mut program.unread]);
            children.push(&program.child);
        }
        os::wait(&mut inlets, None, &children, patience)?;
        programs.iter_mut().try_for_each(|program| program.read().map(drop))
    }

    /// Returns whether there was anything.
    fn read(&mut self) -> io::Result<bool> {
        let buffer = &mut [0; PIPE_BYTES];
        let stderr = self.stderr_pipe.read(buffer)?.map(|bytes| {
            self.stderr_bytes += bytes.len() as u64;
            self.stderr.push(bytes);
        });
        let unread = self.unread.read(buffer)?.map(|bytes| self.output_bytes += bytes.len() as u64);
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
        if let Some(Ok(file)) = self.output.as_ref().map(File::metadata) {
            self.output_bytes = self.output_bytes.max(file.len());
        }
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
            if !self.stderr_pipe.is_open() {
                break;
            }
            os::wait(&mut [&mut self.stderr_pipe], None, &[], os::SETTLING)?;
            if !self.read()? {
                break;
            }
        }
        if let (Some(file), Some(limit)) = (self.output.take(), self.budget.output_bytes)
            && self.output_bytes > limit
        {
            file.set_len(limit)?;
        }
        let stderr = std::mem::take(&mut self.stderr).into_text();
        self.ended = Some(Ended { exit, stderr, ..so_far });
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Ended> {
        self.end()?;
        Ok(self.ended.unwrap_or_default())
    }
}
