//! The allocator under `ulimit`.

/// Under `ulimit`, makes threads share glibc's arenas, each of which takes 64 MiB of addresses.
pub fn share_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(bytes) = kalmar::machine::ulimit() {
        // SAFETY: it takes two numbers, and no other thread has started yet.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (bytes >> 30).clamp(1, 64) as i32) };
    }
}
