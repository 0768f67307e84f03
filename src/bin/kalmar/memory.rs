//! How much memory a run may have.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Half of the least of the machine's memory, its container's, and the process's own limit.
pub fn default_limit() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let own = std::fs::read_to_string("/proc/self/limits").ok().and_then(|table| ulimit(&table));
    installed().into_iter().chain(own).min().unwrap_or(IF_UNKNOWN) / 2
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

/// What `ulimit -v` and `ulimit -d` allow, from Linux's table of a process's limits.
fn ulimit(table: &str) -> Option<u64> {
    let soft_limit = |line: &str| {
        let rest = line.strip_prefix("Max address space").or_else(|| line.strip_prefix("Max data size"))?;
        rest.split_whitespace().next()?.parse().ok()
    };
    table.lines().filter_map(soft_limit).min()
}

/// Reads `512M`, `1.5G` or `2GiB` as bytes. The units are powers of 1024.
pub fn size(text: &str) -> Result<u64, &'static str> {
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
        assert_eq!(size("512M"), Ok(512 << 20));
        assert_eq!(size("1.5g"), Ok(3 << 29));
        assert_eq!(size("2 GiB"), Ok(2 << 30));
        assert_eq!(size("1048576"), Ok(1 << 20));
        for wrong in ["", "512", "-1G", "G", "2X", "inf", "1GG"] {
            assert!(size(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn the_least_soft_limit_counts() {
        let table = "Max data size   unlimited  unlimited  bytes\nMax stack size  8  8  bytes\n";
        assert_eq!(ulimit(table), None);
        assert_eq!(ulimit(&format!("{table}Max address space  700  900  bytes")), Some(700));
    }
}
