//! Signals that end or suspend a run. One that we were started to ignore stays ignored, except that
//! a program may always send SIGINT, SIGQUIT or SIGTERM: a script ignores the first two for every
//! command that it puts in the background.

#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{io, mem, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, c_int};
use signal_hook::iterator::Signals;
use signal_hook::low_level;

use super::{kernel, roll};

static CATCHES_CTRL_C: AtomicBool = AtomicBool::new(false);
static CATCHES_THE_REST: AtomicBool = AtomicBool::new(false);

/// `arrive` must be fit for a signal handler. It is told whether Ctrl-C was typed at a terminal.
pub fn catch_ctrl_c(arrive: fn(bool)) -> io::Result<()> {
    if CATCHES_CTRL_C.swap(true, SeqCst) { Ok(()) } else { catch(SIGINT, arrive) }
}

/// As [`catch_ctrl_c`], for the other signals that ask a process to end.
pub fn catch_the_rest(arrive: fn(bool)) -> io::Result<()> {
    if CATCHES_THE_REST.swap(true, SeqCst) {
        return Ok(());
    }
    catch(SIGQUIT, arrive)?;
    catch(SIGTERM, arrive)?;
    if is_ignored(SIGHUP) { Ok(()) } else { catch(SIGHUP, arrive) }
}

fn catch(signal: c_int, arrive: fn(bool)) -> io::Result<()> {
    let was_ignored = is_ignored(signal);
    let action = move |info: &libc::siginfo_t| {
        let is_typed = kernel::is_from_terminal(info);
        if !(is_typed && was_ignored) {
            arrive(is_typed && signal == SIGINT);
        }
    };
    // SAFETY: the action reads its argument and calls `arrive`, which is async-signal-safe.
    unsafe { signal_hook_registry::register_sigaction(signal, action) }.map(drop)
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes is a valid action, and the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes Ctrl-Z stop our children too, in a program that leaves its signals to us.
pub(super) fn pass_on_ctrl_z() {
    static ONCE: Once = Once::new();
    if !CATCHES_CTRL_C.load(SeqCst) {
        return;
    }
    ONCE.call_once(|| {
        if !is_ignored(SIGTSTP)
            && let Ok(mut signals) = Signals::new([SIGTSTP])
        {
            thread::spawn(move || signals.forever().for_each(|_| roll::suspend(stop_ourselves)));
        }
    });
}

/// By SIGTSTP's own default, which shells report as Ctrl-Z and which spares a job that has no shell.
fn stop_ourselves() {
    // SAFETY: all zeroes is the default action, and the handler that it displaces is put back as it was.
    unsafe {
        let (default, mut handler) = (mem::zeroed(), mem::zeroed());
        libc::sigaction(SIGTSTP, &default, &mut handler);
        libc::raise(SIGTSTP);
        libc::sigaction(SIGTSTP, &handler, ptr::null_mut());
    }
}

/// Children that are reaped for us, as when SIGCHLD is ignored, would leave no status.
pub(super) fn keep_exit_statuses() {
    if is_ignored(libc::SIGCHLD) {
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

/// Ends us as `signal` ends a process that does not catch it. Returns where it cannot, as in the
/// first process of a container.
pub(super) fn die_of(signal: c_int) {
    // SAFETY: the default action runs none of our code. A signal is blocked in its own handler, so
    // it is unblocked through a set that the calls fill in.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, ptr::null_mut());
        libc::raise(signal);
    }
}

pub fn die_of_ctrl_c() {
    die_of(SIGINT);
}

pub fn exit_at_once(status: i32) -> ! {
    low_level::exit(status)
}

pub fn prepare_to_exit() {
    roll::close();
}
