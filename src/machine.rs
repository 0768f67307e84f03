//! How much memory and how many threads a run may have on this machine.

use std::num::NonZero;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::limits::STACK;

/// The addresses that the program and its first stack take before any work is done.
const AT_START: u64 = STACK as u64 + (32 << 20);
/// Under `ulimit`, there is one thread for so many bytes, so that their stacks take a small part.
const PER_THREAD: u64 = 256 << 20;

/// Half of the least of the machine's memory, its container's, and what `ulimit` leaves for work.
/// A list that has just doubled takes twice the addresses that it fills.
pub fn default_memory() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let own = ulimit().map(|bytes| bytes.saturating_sub(AT_START).max(bytes / 4));
    installed().into_iter().chain(own).min().unwrap_or(IF_UNKNOWN) / 2
}

/// The bytes that this process holds in memory now, or 0 if that is not known.
pub fn memory_in_use() -> u64 {
    crate::limits::resident()
}

/// As many of these threads as `ulimit` has room for. Without a number, one for each core is wanted.
pub fn threads(wanted: Option<NonZero<usize>>) -> usize {
    let wanted = wanted.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    ulimit().map_or(wanted, |bytes| (bytes / PER_THREAD).clamp(1, wanted as u64) as usize)
}

/// The machine's memory, or its container's if that is less.
fn installed() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let container = group.or_else(|| system.cgroup_limits()).map(|limits| limits.total_memory);
    container.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
}

/// The lesser of what `ulimit -v` and `ulimit -d` allow, in bytes.
pub fn ulimit() -> Option<u64> {
    cfg_select! {
        target_os = "linux" => {
            use rustix::process::{Resource, getrlimit};
            [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
        }
        _ => None,
    }
}

/// Reads `512M`, `1.5G` or `2GiB` as bytes. The units are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit) {
        "" => Some(0),
        "K" => Some(10),
        "M" => Some(20),
        "G" => Some(30),
        "T" => Some(40),
        _ => None,
    };
    let bytes = shift.zip(amount.trim().parse::<f64>().ok()).map(|(shift, amount)| amount * 2f64.powi(shift));
    let bytes = bytes.filter(|&bytes| bytes >= f64::from(1 << 20));
    bytes.map(|bytes| bytes as u64).ok_or("give a size of at least 1M, such as 512M or 2G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_units() {
        assert_eq!(parse_size("512M"), Ok(512 << 20));
        assert_eq!(parse_size("1.5g"), Ok(3 << 29));
        assert_eq!(parse_size("2 GiB"), Ok(2 << 30));
        assert_eq!(parse_size("1048576"), Ok(1 << 20));
        for wrong in ["", "512", "-1G", "G", "2X", "inf", "1GG"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
