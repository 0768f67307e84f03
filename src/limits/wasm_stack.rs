//! In WebAssembly the stack of calls is the host's. A module can neither measure it nor make another.

use std::cell::Cell;

/// None of the module's memory is set aside.
pub const STACK: usize = 0;

/// Runs the work on a new stack.
type Switch = fn(&mut dyn FnMut());

thread_local! {
    static SWITCH: Cell<(u32, Switch)> = const { Cell::new((u32::MAX, |work| work())) };
    /// The levels of recursion that the present stack may still take.
    static ROOM: Cell<u32> = const { Cell::new(u32::MAX) };
}

/// In WebAssembly, has `switch` run its argument on a new stack after each so many `levels` of a recursion.
/// Without it, a recursion of some hundred calls ends in the host's exception. Call it while no session runs.
pub fn switch_stacks(levels: u32, switch: fn(&mut dyn FnMut())) {
    SWITCH.set((levels, switch));
    ROOM.set(levels);
}

/// Runs `work` as one level of a recursion.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    let Some(room) = ROOM.get().checked_sub(1) else { return on_new_stack(work) };
    ROOM.set(room);
    let result = work();
    ROOM.set(room + 1);
    result
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    let ((levels, switch), mut work, mut result) = (SWITCH.get(), Some(work), None);
    ROOM.set(levels);
    switch(&mut || result = work.take().map(|work| work()));
    ROOM.set(0);
    result.expect("the switch runs the work once")
}
