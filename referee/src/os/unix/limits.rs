//! What the system allows. Children inherit our limits, so we raise our own to what they need.

use std::io;
use std::sync::Once;

use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{kernel, signals};

/// The most descriptors that macOS grants. Many more would slow bots that close every descriptor.
const DESCRIPTORS: u64 = 10_240;
/// Enough for two or three processes with their pipes, and the files read to measure them.
const DESCRIPTORS_PER_MATCH: u64 = 16;
/// Standard streams, results and the like.
const DESCRIPTORS_BESIDE_MATCHES: u64 = 16;

/// Prepares this process to start children.
pub(super) fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        raise(Resource::Nofile, DESCRIPTORS);
        kernel::adopt_orphans();
        signals::keep_exit_statuses();
    });
}

/// How many matches can be played at once without running out of descriptors.
pub fn most_matches() -> usize {
    prepare();
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(DESCRIPTORS);
    (descriptors.saturating_sub(DESCRIPTORS_BESIDE_MATCHES) / DESCRIPTORS_PER_MATCH).max(1) as usize
}

/// Whether a start failed because the system lacks descriptors, processes or memory.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM))
}

/// Lets the stacks of later children grow to `mb`.
pub fn allow_stack(mb: u64) {
    raise(Resource::Stack, stack_for(mb));
}

/// Each new thread reserves a stack of this size, which fails if the machine has less memory.
fn stack_for(mb: u64) -> u64 {
    mb.saturating_mul(1 << 20).min(kernel::machine_bytes() / 2)
}

/// Describes the limits that cannot be enforced here. Bots may use `memory_mb`, and in a run
/// `in_folder` they may use all of it as stack.
pub fn caveats(memory_mb: u64, in_folder: bool) -> Vec<String> {
    let unmeasured = "running programs cannot be measured here, so memory is not limited";
    let unmeasured = (!kernel::can_measure()).then(|| unmeasured.to_owned());
    let most = getrlimit(Resource::Stack).maximum;
    let shallow = most.filter(|&most| in_folder && most < stack_for(memory_mb)).map(|most| {
        let mb = most >> 20;
        format!("this system keeps a stack to {mb} MB, unless a program is linked with more")
    });
    unmeasured.into_iter().chain(shallow).collect()
}

/// Raises a soft limit towards `wanted`, but not past the hard limit. A limit is never lowered.
fn raise(resource: Resource, wanted: u64) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let Rlimit { current, maximum } = getrlimit(resource);
    let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(resource, Rlimit { current: Some(wanted), maximum });
    }
}
