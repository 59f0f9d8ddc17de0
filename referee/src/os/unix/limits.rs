//! What the system allows. Children inherit our limits, so those that they need are raised in us.

use std::io;
use std::sync::{Mutex, Once};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{kernel, signals};

/// The most that macOS grants. Many more would slow the bots that close every descriptor.
const DESCRIPTORS: u64 = 10_240;
/// Two or three processes with their pipes, and the files that are read to sample them.
const DESCRIPTORS_PER_MATCH: u64 = 16;
/// Standard streams, results and the like.
const DESCRIPTORS_BESIDE_MATCHES: u64 = 16;

/// Readies us to start children.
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

/// Whether a start failed for want of descriptors, processes or memory, and not for its program.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM))
}

/// Lets the stacks of later children grow to `mb`.
pub fn allow_stack(mb: u64) {
    raise(Resource::Stack, stack_for(mb));
}

/// Each new thread reserves as much, which the kernel refuses if the machine has less.
fn stack_for(mb: u64) -> u64 {
    mb.saturating_mul(1 << 20).min(kernel::machine_bytes() / 2)
}

/// What cannot be held to here, for a run whose bots may use `memory_mb`, also as stack if `in_folder`.
pub fn caveats(memory_mb: u64, in_folder: bool) -> Vec<String> {
    let unmeasured = "running programs cannot be measured here, so memory is not limited";
    let unmeasured = (!kernel::can_measure()).then(|| unmeasured.to_owned());
    let most =
        getrlimit(Resource::Stack).maximum.filter(|&most| in_folder && most < stack_for(memory_mb));
    let shallow = most.map(|most| {
        format!(
            "this system keeps a stack to {} MB, unless a program is linked with more",
            most >> 20
        )
    });
    unmeasured.into_iter().chain(shallow).collect()
}

/// Never lowers it, and stops at the hard limit.
fn raise(resource: Resource, wanted: u64) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let Rlimit { current, maximum } = getrlimit(resource);
    let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(resource, Rlimit { current: Some(wanted), maximum });
    }
}
