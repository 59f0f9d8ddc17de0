//! Signals that end or suspend a run. A signal that was ignored when we started stays ignored,
//! except for SIGINT, SIGQUIT and SIGTERM sent by a program. The exception is needed because a
//! shell script ignores the first two in every command that it puts in the background.

#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{io, mem, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, c_int};
use signal_hook::iterator::Signals;
pub use signal_hook::low_level::exit as exit_at_once;

pub use super::registry::close as prepare_to_exit;
use super::{kernel, registry};

static CATCHES_CTRL_C: AtomicBool = AtomicBool::new(false);
static CATCHES_THE_REST: AtomicBool = AtomicBool::new(false);

/// `on_signal` must be safe in a signal handler. It is told whether Ctrl-C was typed at a terminal.
pub fn catch_ctrl_c(on_signal: fn(bool)) -> io::Result<()> {
    if CATCHES_CTRL_C.swap(true, SeqCst) { Ok(()) } else { catch(SIGINT, on_signal) }
}

/// Like [`catch_ctrl_c`], for the other signals that ask a process to end.
pub fn catch_the_rest(on_signal: fn(bool)) -> io::Result<()> {
    if CATCHES_THE_REST.swap(true, SeqCst) {
        return Ok(());
    }
    catch(SIGQUIT, on_signal)?;
    catch(SIGTERM, on_signal)?;
    if is_ignored(SIGHUP) { Ok(()) } else { catch(SIGHUP, on_signal) }
}

fn catch(signal: c_int, on_signal: fn(bool)) -> io::Result<()> {
    let was_ignored = is_ignored(signal);
    let action = move |info: &libc::siginfo_t| {
        let is_typed = kernel::is_from_terminal(info);
        if !(is_typed && was_ignored) {
            on_signal(is_typed && signal == SIGINT);
        }
    };
    // SAFETY: the action reads its argument and calls `on_signal`, which is async-signal-safe.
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

/// Makes Ctrl-Z stop our children too, provided that the program lets this module handle signals.
pub(super) fn pass_on_ctrl_z() {
    static ONCE: Once = Once::new();
    if !CATCHES_CTRL_C.load(SeqCst) {
        return;
    }
    ONCE.call_once(|| {
        if !is_ignored(SIGTSTP)
            && let Ok(mut signals) = Signals::new([SIGTSTP])
        {
            thread::spawn(move || {
                signals.forever().for_each(|_| registry::suspend(stop_ourselves))
            });
        }
    });
}

/// Stops us by SIGTSTP's default action. Shells report that as Ctrl-Z, and it does not stop a job
/// that has no shell to resume it.
fn stop_ourselves() {
    // SAFETY: all zeroes is the default action, and the previous handler is restored unchanged.
    unsafe {
        let (default, mut handler) = (mem::zeroed(), mem::zeroed());
        libc::sigaction(SIGTSTP, &default, &mut handler);
        libc::raise(SIGTSTP);
        libc::sigaction(SIGTSTP, &handler, ptr::null_mut());
    }
}

/// Stops ignoring SIGCHLD, since the kernel would then reap our children and lose their statuses.
pub(super) fn keep_exit_statuses() {
    if is_ignored(libc::SIGCHLD) {
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

/// Dies of `signal` as if it were not caught. Returns only where that is impossible, as in the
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
