//! Refusing work that would not fit in memory, and measuring what work takes.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Error;

const GIB: f64 = (1u64 << 30) as f64;
/// What is taken to be free where the system does not say.
const ASSUMED: f64 = if cfg!(target_family = "wasm") { 3.0 } else { 8.0 } * GIB;
/// Asking the system takes milliseconds, which so little is not worth.
const SMALL: f64 = GIB / 16.0;

/// Fails if `what`, which needs about `bytes`, would not fit in the memory that is free now.
pub fn check(what: &str, bytes: f64) -> Result<(), Error> {
    let free = if bytes <= SMALL { SMALL } else { available().unwrap_or(ASSUMED) };
    if bytes <= free {
        return Ok(());
    }
    Err(Error::BadInput(format!(
        "{what} needs about {:.1} GiB of memory, and {:.1} GiB are free",
        bytes / GIB,
        free / GIB
    )))
}

/// The result of `work`, and the most bytes that the process was seen to hold meanwhile.
pub fn peak<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    let (working, done) = mpsc::channel::<()>();
    let watch = move || {
        let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        let mut most = 0;
        loop {
            let outcome = done.recv_timeout(Duration::from_millis(10));
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
            most = system.process(pid)?.memory().max(most);
            if outcome != Err(RecvTimeoutError::Timeout) {
                return Some(most);
            }
        }
    };
    let watcher = thread::spawn(watch);
    let result = work();
    drop(working);
    (result, watcher.join().ok().flatten())
}

fn available() -> Option<f64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0)?;
    // In a container, the kernel reports the host's memory.
    let limits = sysinfo::get_current_pid().ok().and_then(|pid| {
        let (this, nothing) = (ProcessesToUpdate::Some(&[pid]), ProcessRefreshKind::nothing());
        system.refresh_processes_specifics(this, false, nothing.without_tasks());
        system.process(pid)?.cgroup_limits()
    });
    // A group's `free_memory` leaves out the page cache, which the kernel gives back on demand.
    let allowed = limits.map(|group| group.total_memory.saturating_sub(group.rss));
    #[cfg(target_os = "linux")]
    let free =
        free.min(rustix::process::getrlimit(rustix::process::Resource::As).current.unwrap_or(free));
    Some(free.min(allowed.unwrap_or(free)) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_system_reports_room_for_128_mebibytes_and_not_for_an_exbibyte() {
        assert!(available().is_some() && check("this", GIB / 8.0).is_ok());
        let refusal = check("this", GIB * GIB).unwrap_err().to_string();
        assert!(refusal.starts_with("this needs about 1073741824.0 GiB"), "{refusal}");
    }
}
