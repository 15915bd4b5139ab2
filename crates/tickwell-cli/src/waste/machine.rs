//! Asks the system what memory is left, and what processor time this process has had.

use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The memory that can be had without swapping, within a container's limit, if the system says.
pub fn available_mib() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let allowed = system
        .cgroup_limits()
        .map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    (system.total_memory() > 0).then(|| system.available_memory().min(allowed) >> 20)
}

/// The processor time of all threads so far, if the system says.
pub fn processor_time() -> Option<Duration> {
    let mut system = System::new();
    let this = sysinfo::get_current_pid().ok()?;
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, wanted);
    Some(Duration::from_millis(system.process(this)?.accumulated_cpu_time()))
}
