//! A stack that grows as a recursion needs it.

use std::hint::black_box;

const STACK_ROOM: usize = 32 << 20;
/// The stack grows by so much at a time. Used or not, it all counts against `ulimit -v`.
pub const STACK: usize = 2 * STACK_ROOM;

/// Runs `work` with room on the stack for the deepest expression that the parser lets through.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    if stacker::remaining_stack().is_some_and(|room| room >= STACK_ROOM) {
        work()
    } else {
        on_new_stack(work)
    }
}

#[cold]
fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    // Where stacker gets no memory it panics. Asked first, the allocator fails as it does for all else.
    drop(black_box(Vec::<u8>::with_capacity(STACK + (1 << 20))));
    stacker::grow(STACK, work)
}
