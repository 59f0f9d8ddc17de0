//! A child and its descendants, in a job object. It starts suspended, so that none can escape.
//!
//! Memory is the working set. The job's own peak counts pages that were committed and never
//! touched, as Java's heap and a large static array are.

use std::collections::BTreeMap;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, WAIT_FAILED};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetExitCodeProcess, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
    WaitForMultipleObjects,
};

use super::handles::{check, is_signalled, milliseconds, own};
use super::pipes::{Inlet, Outlet, PipeId, Reading};
use crate::os::exit::Exit;
use crate::os::usage::{Activity, Traffic, Usage};

/// Processor time is counted in steps of 16 ms, so a running process shows progress within this.
const PROGRESS: Duration = Duration::from_millis(50);
/// How long a killed process may take to let go of its files.
const EXIT_TIME: Duration = Duration::from_secs(5);
/// Processes beyond this number are not measured, but still die with the job.
const MOST_LISTED: usize = 256;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `ResumeThread` needs the first thread's handle, which the standard library keeps to itself.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Dropping this kills the process and its descendants.
pub struct Child {
    leader: process::Child,
    job: OwnedHandle,
    /// The leader's descendants that were alive at the last measurement.
    others: BTreeMap<u32, OwnedHandle>,
    usage: Usage,
    progressed: Instant,
}

impl Child {
    /// Starts `command` out of the reach of Ctrl-C, and also returns its stderr.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Inlet)> {
        let (stderr, its_stderr) = Inlet::open()?;
        command.stderr(its_stderr);
        Ok((Child::spawn_guest(command)?, stderr))
    }

    /// Starts `command` as our stand-in: it shares our streams, and dies when we do.
    pub fn spawn_guest(mut command: Command) -> io::Result<Child> {
        let job = new_job()?;
        let leader = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let (others, usage, progressed) = (BTreeMap::new(), Usage::default(), Instant::now());
        let child = Child { leader, job, others, usage, progressed };
        let (job, process) = (child.job.as_raw_handle(), child.leader.as_raw_handle());
        // SAFETY: both handles are open.
        unsafe {
            check(AssignProcessToJobObject(job, process))?;
            if NtResumeProcess(process) < 0 {
                return Err(io::Error::other("its process cannot be resumed"));
            }
        }
        Ok(child)
    }

    /// How the leader ended, if it has. Do not call this after [`Child::end`].
    pub fn exit(&self) -> Option<Exit> {
        let mut code = 0;
        // SAFETY: the handle is open, and the call writes one number.
        let is_known = is_signalled(&self.leader, Duration::ZERO)
            && unsafe { GetExitCodeProcess(self.leader.as_raw_handle(), &mut code) } != 0;
        is_known.then_some(Exit::Code { code: code as i32 })
    }

    /// Measures the process tree.
    pub fn usage(&mut self, _limit_kb: u64) -> Usage {
        self.find_others();
        let members =
            self.others.values().map(AsHandle::as_handle).chain([self.leader.as_handle()]);
        let counters: Vec<_> = members.filter_map(memory_of).collect();
        let sum: usize = counters.iter().map(|one| one.WorkingSetSize).sum();
        let highest = counters.iter().map(|one| one.PeakWorkingSetSize).max().unwrap_or(0);
        let used_kb = Some(highest.max(sum) as u64 / 1024).filter(|&kb| kb > 0);
        self.usage.memory_kb = self.usage.memory_kb.max(used_kb);
        self.others.retain(|_, other| !is_signalled(other, Duration::ZERO));

        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the struct is the one that the class names.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) };
        let cpu =
            Duration::from_nanos((account.TotalUserTime + account.TotalKernelTime) as u64 * 100);
        if cpu > self.usage.cpu {
            (self.usage.cpu, self.progressed) = (cpu, Instant::now());
        }
        self.usage
    }

    /// Measures the process tree, and says whether it has run recently.
    pub fn look(&mut self, limit_kb: u64, _: &[PipeId]) -> (Usage, Activity) {
        let usage = self.usage(limit_kb);
        let runs = self.progressed.elapsed() < PROGRESS;
        (usage, if runs { Activity::Running } else { Activity::Listening })
    }

    pub fn traffic(&mut self) -> Traffic {
        Traffic::default()
    }

    fn find_others(&mut self) {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; MOST_LISTED],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // SAFETY: the struct is laid out as the one that the class names.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        for id in list.ids.iter().take(list.listed as usize).map(|&id| id as u32) {
            if id != self.leader.id()
                && !self.others.contains_key(&id)
                // SAFETY: the call takes numbers, and opens a handle.
                && let Ok(process) = unsafe { own(OpenProcess(rights, 0, id)) }
            {
                self.others.insert(id, process);
            }
        }
    }

    /// Asks the system about the job. If the call fails, `answer` is left unchanged.
    ///
    /// # Safety
    /// `T` is what the system writes for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, buffer) = (self.job.as_raw_handle(), ptr::from_mut(answer).cast());
        // SAFETY: the handle is open, and the call is told the buffer's size.
        unsafe {
            QueryInformationJobObject(job, class, buffer, size_of::<T>() as u32, ptr::null_mut())
        };
    }

    /// Kills the process tree, and returns its final usage.
    pub fn end(&mut self) -> Usage {
        let usage = self.usage(u64::MAX);
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        // The leader is outside the job if starting it failed halfway.
        let _ = self.leader.kill();
        let others = self.others.values().map(AsHandle::as_handle);
        for member in others.chain([self.leader.as_handle()]) {
            is_signalled(&member, EXIT_TIME);
        }
        usage
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

/// Waits until an inlet is ready, a child exits, or `timeout` passes.
pub fn wait(
    inlets: &mut [&mut Inlet],
    _: Option<&mut Outlet>,
    children: &[&Child],
    mut timeout: Duration,
) -> io::Result<()> {
    let mut handles: Vec<_> = children.iter().map(|child| child.leader.as_raw_handle()).collect();
    for reading in inlets.iter_mut().filter_map(|inlet| inlet.reading.as_mut()) {
        match reading.start() {
            Ok(()) => handles.push(reading.event.as_raw_handle()),
            // `Inlet::read` will meet the same error, and handles it.
            Err(_) => timeout = Duration::ZERO,
        }
    }
    if handles.is_empty() {
        thread::sleep(timeout);
    } else {
        let (count, timeout) = (handles.len() as u32, milliseconds(timeout));
        // SAFETY: the handles are open while their owners are borrowed.
        let outcome = unsafe { WaitForMultipleObjects(count, handles.as_ptr(), 0, timeout) };
        check((outcome != WAIT_FAILED).into())?;
    }
    for inlet in inlets {
        inlet.ready = inlet.reading.as_ref().is_some_and(Reading::is_finished);
    }
    Ok(())
}

/// A job that dies with us, and whose crashes open no dialog.
fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (buffer, size) = (ptr::from_ref(&limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: a job needs neither attributes nor a name, and the struct matches the class.
    unsafe {
        let job = own(CreateJobObjectW(ptr::null(), ptr::null()))?;
        let class = JobObjectExtendedLimitInformation;
        check(SetInformationJobObject(job.as_raw_handle(), class, buffer, size)).map(|()| job)
    }
}

fn memory_of(process: BorrowedHandle) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call is told the struct's size.
    let is_read = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    (is_read != 0).then_some(counters)
}
